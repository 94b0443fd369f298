// The package in Node.js.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { Client } from "./client.js";
import { connector } from "./link.js";

export const canInterrupt = true;

export const connect = connector({
  compile: async () => WebAssembly.compile(await readFile(new URL("./flipsix.wasm", import.meta.url))),
  spawn: (receive) =>
    // The caller's flags, such as --input-type, are not for the worker.
    new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] })
      .on("message", receive)
      .on("error", (error) => receive({ failure: String(error) })),
});

export class Engine extends Client {
  constructor(options = {}) {
    super(connect, options);
  }
}
