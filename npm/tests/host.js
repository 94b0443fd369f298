// A plain web server for the static site, under a sub-path and with no special header. A test can make it misbehave.

/** @import { ServerResponse } from "node:http" */
/** @import { Tab } from "../../web/tests/browser.js" */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { browserTest } from "../../web/tests/browser.js";

/** @typedef {(response: ServerResponse, content: Buffer) => void} Answer */

export const DIST = process.env.DIST ?? "target/dist";
const SUB_PATH = "/club/my%20board/";
/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

export class Host {
  folder = join(DIST, "flipsix-study");
  url = "";
  /** The paths in the site that were asked for, in order. @type {string[]} */
  requests = [];
  /** Answers in the server's place, for the paths that match. @type {[RegExp, Answer] | null} */
  fault = null;

  #server = createServer(async ({ url = "" }, response) => {
    if (!url.startsWith(SUB_PATH)) return response.end();
    const path = url.slice(SUB_PATH.length) || "index.html";
    // A page of the same origin that runs none of the site's scripts.
    if (path === "blank") return response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>");
    this.requests.push(path);
    const content = await readFile(join(this.folder, path)).catch(() => null);
    if (!content) return response.writeHead(404).end();
    response.setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream");
    // As most hosts do. Browsers then keep files for a while without asking, which an update must overcome.
    response.setHeader("cache-control", "max-age=600");
    if (this.fault?.[0].test(path)) this.fault[1](response, content);
    else response.end(content);
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    this.url = `http://127.0.0.1:${port}${SUB_PATH}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** How often the paths that match were asked for. @param {RegExp} pattern */
  count(pattern) {
    return this.requests.filter((path) => pattern.test(path)).length;
  }
}

/**
 * A browser test with a host of its own.
 * @param {string} name
 * @param {Parameters<typeof browserTest>[1]} device
 * @param {(tab: Tab, host: Host, note: (text: string) => void) => Promise<void>} steps
 */
export function siteTest(name, device, steps) {
  browserTest(name, device, async (tab, note) => {
    const host = new Host();
    await host.start();
    try {
      await steps(tab, host, note);
      // The pages go first, so that no download of theirs fails.
      for (const page of tab.page.context().pages()) await page.close();
    } finally {
      host.stop();
    }
  });
}

/** Waits until the site is stored for use offline. @param {Tab} tab */
export async function installed({ page }) {
  const isActive = () => navigator.serviceWorker.controller?.state === "activated";
  await page.waitForFunction(isActive, null, { polling: 100, timeout: 60_000 });
}
