// One of the engine's files, from the browser's cache or else from the network.

/** @import { SiteFile } from "./release.js" */

const ROOT = new URL("..", import.meta.url);
/** service-worker.js uses the same cache. A file's path holds its hash, so it outlasts updates that leave it alone. */
const CACHE = `flipsix engine ${ROOT.pathname}`;
/** A download fails after this long without a byte. */
const STALL_MS = 20_000;

/**
 * Pages without HTTPS have no cache, and a browser may forbid it. The engine works without one.
 * @template T
 * @param {(cache: Cache) => Promise<T>} work
 */
async function withCache(work) {
  try {
    return await work(await caches.open(CACHE));
  } catch {
    return undefined;
  }
}

/** @param {SiteFile} file */
export function isCached({ path }) {
  return withCache(async (cache) => Boolean(await cache.match(new URL(path, ROOT))));
}

/** @param {SiteFile} file */
export async function readCached({ path, bytes }) {
  const content = await withCache(async (cache) => (await cache.match(new URL(path, ROOT)))?.arrayBuffer());
  return content?.byteLength === bytes ? new Uint8Array(content) : undefined;
}

/**
 * Downloads a file, checks it, and puts it in the cache.
 * @param {SiteFile} file
 * @param {boolean} isRetry A retry bypasses the HTTP cache, which may hold the bad copy.
 * @param {(bytes: number) => void} onProgress
 */
export async function download(file, isRetry, onProgress) {
  const content = await receive(file, isRetry, onProgress);
  const hash = await crypto.subtle?.digest("SHA-256", content);
  if (hash && btoa(String.fromCharCode(...new Uint8Array(hash))) !== file.sha256)
    throw new Error("The file arrived damaged.");
  await withCache((cache) => cache.put(new URL(file.path, ROOT), new Response(content)));
  return content;
}

/**
 * @param {SiteFile} file
 * @param {boolean} isRetry
 * @param {(bytes: number) => void} onProgress
 */
async function receive({ path, bytes }, isRetry, onProgress) {
  const controller = new AbortController();
  /** @type {<T>(step: Promise<T>) => Promise<T>} */
  const watched = async (step) => {
    const timer = setTimeout(() => controller.abort(), STALL_MS);
    try {
      return await step;
    } catch (cause) {
      throw new Error(navigator.onLine ? "The connection failed." : "You are offline.", { cause });
    } finally {
      clearTimeout(timer);
    }
  };
  const { signal } = controller;
  const response = await watched(fetch(new URL(path, ROOT), { signal, cache: isRetry ? "reload" : "default" }));
  if (response.status === 404) throw new Error("The site no longer has this file. Reload the page.");
  if (!response.ok || !response.body) throw new Error(`The server answered with the status ${response.status}.`);
  const [reader, content] = [response.body.getReader(), new Uint8Array(bytes)];
  let length = 0;
  for (let chunk; (chunk = (await watched(reader.read())).value);) {
    if (length + chunk.length > bytes) {
      controller.abort();
      throw new Error("The file arrived damaged.");
    }
    content.set(chunk, length);
    onProgress((length += chunk.length));
  }
  if (length < bytes) throw new Error("The file arrived incomplete.");
  return content;
}
