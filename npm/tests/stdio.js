// Runs the WebAssembly engine on stdin and stdout, with flipsix's flags, so that `flipsix conform` can test it.
// Usage: node stdio.js PACKAGE_FOLDER [FLAG...]

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, ...flags] = process.argv.slice(2);
/** @type {import("../index.js")} */
const { connect } = await import(String(pathToFileURL(join(folder, "node.js"))));

/** @type {Record<string, unknown>} */
const options = {};
for (let flag; (flag = flags.shift()?.slice(2));) {
  if (flag === "keep-running") options.keepRunning = true;
  else options[flag] = flag === "size" ? Number(flags.shift()) : flags.shift();
}

/** @param {Error} [error] */
function exit(error) {
  if (error) console.error(error.message);
  process.stdout.write("", () => process.exit(error ? 1 : 0));
}

const link = connect((text) => process.stdout.write(text), exit, options);
/** @type {TextDecoder | null | undefined} */
let utf16;
// `link.send` takes whole lines of UTF-8. This holds the incomplete last line, as Latin-1 so that invalid bytes reach
// the engine unchanged.
let unfinished = "";
for await (const chunk of process.stdin) {
  if (utf16 === undefined) utf16 = chunk[0] < 0xfe ? null : new TextDecoder(chunk[0] === 0xff ? "utf-16" : "utf-16be");
  unfinished += (utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk).toString("latin1");
  const end = Math.max(unfinished.lastIndexOf("\n"), unfinished.lastIndexOf("\r")) + 1;
  link.send(Buffer.from(unfinished.slice(0, end), "latin1"));
  unfinished = unfinished.slice(end);
}
link.send(Buffer.from(unfinished, "latin1"));
link.end();
