// The package's entry point in Node.js.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { engineClass } from "./engine.js";
import { connector } from "./link.js";

export const canInterrupt = true;

export const connect = connector({
  compile: async () => WebAssembly.compile(await readFile(new URL("./flipsix.wasm", import.meta.url))),
  spawn: (receive) =>
    // The worker must not inherit the caller's Node.js flags, such as --input-type.
    new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] })
      .on("message", receive)
      .on("error", (error) => receive({ failure: String(error) })),
});

export const Engine = engineClass(connect, canInterrupt);
