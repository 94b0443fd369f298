// Assembles the study board as a static site: the page of web/, with web/site in place of the server.

/** @import { SiteFile } from "../web/site/release.js" */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";

/** The page's folders, which `src/app/server/assets.rs` embeds in the program, and the site's own. */
const FOLDERS = ["base", "board", "effects", "engine", "library", "modes", "pages", "panels", "state", "site"];
/** Files in those folders that serve the build, or that it puts elsewhere. */
const NOT_COPIED = /\.d\.ts$|^site\/(head\.html|service-worker\.js)$/;
/** The page's links to the server, and the site's stand-ins. */
const REPLACED = {
  "engine/transport.js": 'export { connect } from "../site/transport.js";\n',
  "library/store.js": 'export { openStore } from "../site/store.js";\n',
};
/** What the page opens with is fetched first. */
const FIRST_NEEDED = ["flipsix.wasm", "reversi-8x8.weights", "reversi-8x8.book"];

/**
 * @param {string} path
 * @param {string | Buffer} content
 * @returns {SiteFile}
 */
function describe(path, content) {
  return { path, bytes: Buffer.byteLength(content), sha256: createHash("sha256").update(content).digest("base64") };
}

/** @param {string | Buffer} content */
function shortHash(content) {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

/**
 * The page's files by their paths in the site.
 * @param {string} root
 */
function readPage(root) {
  const read = (/** @type {string} */ path) => readFileSync(join(root, path));
  /** @type {Map<string, string | Buffer>} */
  const files = new Map();
  for (const folder of FOLDERS) {
    for (const name of readdirSync(join(root, "web", folder)).sort()) {
      const path = `${folder}/${name}`;
      if (!NOT_COPIED.test(path)) files.set(path, read(`web/${path}`));
    }
  }
  for (const name of ["link.js", "session.js", "suspension.js"]) files.set(`site/${name}`, read(`npm/${name}`));
  for (const [path, text] of Object.entries(REPLACED)) files.set(path, text);
  const index = String(read("web/index.html"));
  if (!index.includes("</head>")) throw new Error("web/index.html has no </head>");
  const head = read("web/site/head.html");
  return files.set("index.html", index.replace("</head>", `${head}</head>`));
}

/**
 * @param {string} root The checkout.
 * @param {string} folder Where the site goes.
 * @param {Record<string, string>} engineSources The module's and the data files' paths, by the engine's names for them.
 */
export function makeSite(root, folder, engineSources) {
  /** @type {(path: string, content: string | Buffer) => SiteFile} */
  const write = (path, content) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    return describe(path, content);
  };
  const pageFiles = [...readPage(root)].map(([path, content]) => write(path, content));
  /** @type {Record<string, SiteFile>} */
  const engineFiles = {};
  for (const file of new Set([...FIRST_NEEDED, ...Object.keys(engineSources)])) {
    const [content, { name, ext }] = [readFileSync(engineSources[file]), parse(file)];
    engineFiles[file] = write(`data/${name}.${shortHash(content)}${ext}`, content);
  }
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) write(name, readFileSync(join(root, name)));

  const worker = readFileSync(join(root, "web", "site", "service-worker.js"), "utf8");
  const version = shortHash(JSON.stringify([pageFiles, engineFiles, worker]));
  const constants = [`VERSION = "${version}"`, `ENGINE_FILES = ${JSON.stringify(engineFiles)}`];
  pageFiles.push(write("site/release.js", constants.map((each) => `export const ${each};\n`).join("")));
  const release = { version, pageFiles, engineFiles: Object.values(engineFiles) };
  write("service-worker.js", `const RELEASE = ${JSON.stringify(release)};\n\n${worker}`);
}
