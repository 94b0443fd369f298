// The worker thread in Node.js, where a running search can poll for messages synchronously.

import { readFileSync } from "node:fs";
import { parentPort, receiveMessageOnPort } from "node:worker_threads";
import { readDataFile } from "./data.js";
import { Session } from "./session.js";

const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);

function pollInput() {
  for (let waiting; (waiting = receiveMessageOnPort(port));) session.receive(waiting.message);
}

const session = new Session({
  post: (output) => port.postMessage(output),
  read: (name) => readDataFile(name, readFileSync),
  pollInput,
  prepare: (work) => work,
});
port.on("message", (message) => session.receive(message));
