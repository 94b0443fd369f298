// The package's weights and books.

import { DATA } from "./files.js";

/**
 * @param {string} name
 * @param {(url: URL) => Uint8Array} read
 */
export function readDataFile(name, read) {
  const { url, bytes } = DATA[name];
  try {
    const file = read(url);
    // Some servers answer an unknown URL with their front page and the status 200.
    if (file.length !== bytes) throw new Error(`it has ${file.length} bytes, not ${bytes}`);
    return file;
  } catch (cause) {
    throw new Error(`cannot load ${name}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}
