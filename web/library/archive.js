// The whole library as one file, for a backup or to move it between the program and the static site.

/** @import { Content, Store } from "./contract.js" */
import { isRepertoireId } from "../state/repertoire.js";
import { addStudy, rewrite } from "./documents.js";
import { idOf, studyOf } from "./format.js";

const FORMAT = "flipsix library";
const VERSION = 1;
const FOLDERS = ["games", "explorer", "state"];
const NAME = new RegExp(`^(${FOLDERS.join("|")})/[a-z0-9-]{1,64}$`);

/** @typedef {Content & { name: string }} Archived */

const isGame = (/** @type {Archived} */ { name }) => name.startsWith("games/");

/** @typedef {{ games: number, repertoires: number }} Counts */

/**
 * @param {Archived[]} documents
 * @returns {Counts}
 */
function countsOf(documents) {
  const studies = documents.filter(isGame);
  const repertoires = studies.filter(({ name }) => isRepertoireId(idOf(name))).length;
  return { games: studies.length - repertoires, repertoires };
}

/** @param {Archived[]} documents */
export function archiveOf(documents) {
  const lines = documents.map((document, at) => `${at ? "," : ""}\n${JSON.stringify(document)}`);
  return new Blob([`{"format":"${FORMAT}","version":${VERSION},"documents":[`, ...lines, "\n]}\n"]);
}

/**
 * @param {Store} store
 * @returns {Promise<Counts & { file: Blob, errors: string[] }>} `errors` are of documents that were left out.
 */
export async function exportLibrary(store) {
  const listings = (await Promise.all(FOLDERS.map((folder) => store.list(folder)))).flat();
  const [documents, errors] = /** @type {[Archived[], string[]]} */ ([[], []]);
  for (const listing of listings) {
    if ("error" in listing) errors.push(listing.error);
    const stored = "error" in listing ? null : await store.read(listing.name);
    if (!stored) continue;
    const { version, summary, body } = stored;
    documents.push({ name: listing.name, version, summary, body });
  }
  return { file: archiveOf(documents), ...countsOf(documents), errors };
}

/**
 * @param {string} text
 * @returns {Archived[]}
 */
function parse(text) {
  let archive;
  try {
    archive = JSON.parse(text);
  } catch (cause) {
    throw new Error("This is not an exported library, or it is cut short. Records go under Open.", { cause });
  }
  const { format, version, documents } = archive ?? {};
  if (format !== FORMAT) throw new Error("This is not an exported library. Records go under Open.");
  if (version !== VERSION) throw new Error(`The file has version ${version}, and this program reads ${VERSION}.`);
  const isValid = (/** @type {Archived} */ each) => NAME.test(each?.name) && each.summary && each.version;
  if (!Array.isArray(documents) || !documents.every(isValid)) throw new Error("The file's list is damaged.");
  return documents;
}

/**
 * Adds an exported library to this one, and counts what it held. A game or a repertoire that both have is merged, and
 * nothing is replaced. A damaged file changes nothing.
 * @param {Store} store
 * @param {string} text
 */
export async function importLibrary(store, text) {
  const documents = parse(text);
  const studies = documents.filter(isGame).map((each) => studyOf(idOf(each.name), each));
  for (const study of studies) await addStudy(store, study);
  for (const { name, version, summary, body } of documents.filter((each) => !isGame(each))) {
    await rewrite(store, name, (stored) => (stored ? null : { version, summary, body }));
  }
  return countsOf(documents);
}
