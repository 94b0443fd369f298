// The Web Worker.

import { readDataFile } from "./data.js";
import { Session } from "./session.js";
import { pollInput, prepare } from "./suspension.js";

/** @param {URL} url */
function download(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} has the HTTP status ${request.status}`);
  return new Uint8Array(request.response);
}

const session = new Session({
  post: (output) => postMessage(output),
  read: (name) => readDataFile(name, download),
  pollInput,
  prepare,
});
addEventListener("message", (event) => session.receive(event.data));
