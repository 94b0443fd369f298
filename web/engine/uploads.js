// Hands a user's files and text to the engine. The npm package has a copy of this file, so it must import nothing.

/** @import { Upload } from "../base/types.js" */

/** `String.fromCharCode` takes a limited number of arguments. This is a multiple of 3, so the pieces' Base64 joins. */
const PIECE_BYTES = 3 << 13;
/** The Base64 in one `upload` command: a quarter of the protocol's longest line. */
const CHUNK_LENGTH = 1 << 18;
const MAX_NAME_LENGTH = 50;

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @returns {Upload}
 */
export function uploadOf(name, bytes) {
  let data = "";
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    data += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + PIECE_BYTES)));
  }
  return { name, data };
}

/**
 * Text as a UTF-8 file. Its byte-order mark overrides any encoding that the record itself declares.
 * @param {string} text
 */
export function textFile(text) {
  return [uploadOf("the text", new TextEncoder().encode(`\uFEFF${text}`))];
}

/**
 * Quotes a user's text as one command argument, cut to 60 characters. The protocol has no escapes, so quotes and
 * control characters become spaces.
 * @param {string} text
 */
export function quoted(text) {
  return `"${text
    .replace(/["\p{Cc}]/gu, " ")
    .slice(0, 60)
    .toWellFormed()}"`;
}

/**
 * Replaces the files that an engine session holds in memory.
 * @param {{ ask(command: string): Promise<string> }} engine
 * @param {Upload[]} files
 */
export async function upload(engine, files) {
  await engine.ask("upload");
  const names = new Set();
  for (const file of files) {
    // The end of a long name has the extension.
    const name = file.name.slice(-MAX_NAME_LENGTH);
    // The engine appends to a file of the same name, so a repeated name gets a number.
    const word = quoted(names.has(name) ? `${names.size} ${name}` : name);
    names.add(name);
    for (let start = 0; start === 0 || start < file.data.length; start += CHUNK_LENGTH) {
      await engine.ask(`upload ${word} "${file.data.slice(start, start + CHUNK_LENGTH)}"`);
    }
  }
}
