// The package in a browser.

import { Client } from "./client.js";
import { connector } from "./link.js";

export const canInterrupt = "Suspending" in WebAssembly;

export const connect = connector({
  async compile() {
    const response = await fetch(new URL("./flipsix.wasm", import.meta.url));
    if (!response.ok) throw new Error(`${response.url} has the HTTP status ${response.status}`);
    // Compiling the stream would depend on the media type, which many servers do not know.
    return WebAssembly.compile(await response.arrayBuffer());
  },
  spawn(receive) {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => receive({ failure: event.message ?? "cannot load worker.js" });
    return worker;
  },
});

export class Engine extends Client {
  constructor(options = {}) {
    super(connect, options);
  }
}
