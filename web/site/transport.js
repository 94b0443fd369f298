// Sessions of the WebAssembly engine, each in a worker. The static site has this file in place of engine/transport.js.

import { downloadsView } from "./banner.js";
// The build puts the npm package's link.js, session.js and suspension.js in this folder.
import { connector } from "./link.js";
import { Loader } from "./loader.js";
import { ENGINE_FILES } from "./release.js";

const MODULE = "flipsix.wasm";

/** @type {Loader} */
export const loader = new Loader(downloadsView({ "Not now": () => loader.giveUp(), Retry: () => loader.retry() }));
addEventListener("online", () => loader.retry());

/** A session waits while a download fails, and ends with the cause if the user gives up. */
export const connect = connector({
  compile: async () => WebAssembly.compile(await loader.load(MODULE)),
  explain: (cause) => cause,
  spawn(receive) {
    const worker = new Worker(new URL("./engine-worker.js", import.meta.url), { type: "module" });
    /** @param {string} name */
    const supply = (name) =>
      loader.load(name).then(
        (content) => worker.postMessage({ name, content }),
        (error) => receive({ failure: error.message }),
      );
    worker.onmessage = ({ data }) => ("wanted" in data ? supply(data.wanted) : receive(data));
    worker.onerror = (event) => {
      event.preventDefault();
      receive({ failure: event.message || "Could not download the engine's script." });
    };
    if ("Suspending" in WebAssembly) return worker;
    // Here the engine cannot pause for a file, so it gets them all before it starts.
    const names = Object.keys(ENGINE_FILES).filter((name) => name !== MODULE);
    const supplied = Promise.all(names.map(supply));
    return {
      postMessage: (message) => void supplied.then(() => worker.postMessage(message)),
      terminate: () => worker.terminate(),
    };
  },
});
