// The package's entry point in a browser.

import { engineClass } from "./engine.js";
import { connector } from "./link.js";

export const canInterrupt = "Suspending" in WebAssembly;

export const connect = connector({
  async compile() {
    const response = await fetch(new URL("./flipsix.wasm", import.meta.url));
    if (!response.ok) throw new Error(`${response.url} has the HTTP status ${response.status}`);
    // `compileStreaming` needs the media type application/wasm, which many servers do not send.
    return WebAssembly.compile(await response.arrayBuffer());
  },
  spawn(receive) {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => receive({ failure: event.message ?? "cannot load worker.js" });
    return worker;
  },
});

export const Engine = engineClass(connect, canInterrupt);
