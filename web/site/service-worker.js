// Serves one version of the site from the cache. A new version is stored whole, beside the old one, before it takes
// over. The build puts this file beside index.html, with the constant RELEASE before it.

/* global RELEASE */
/** @import { SiteFile } from "./release.js" */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = new URL(".", location.href);
// Caches belong to the origin, where several copies of the site may live.
const PAGE_CACHE_PREFIX = `flipsix page ${ROOT.pathname} `;
const PAGE_CACHE = PAGE_CACHE_PREFIX + RELEASE.version;
/** The page fills and reads this one itself, in download.js. */
const ENGINE_CACHE = `flipsix engine ${ROOT.pathname}`;

const urlOf = (/** @type {SiteFile} */ { path }) => new URL(path, ROOT).href;
const PAGE_URLS = new Set(RELEASE.pageFiles.map(urlOf));

/**
 * Puts a file of this version in a cache. Any other content, as in the middle of a deployment, is refused.
 * @param {Cache} cache
 * @param {SiteFile} file
 */
async function store(cache, file) {
  const url = urlOf(file);
  if (await cache.match(url)) return;
  // What the page has just loaded is in the HTTP cache, and need not be downloaded again.
  const response = await fetchChecked(file, "force-cache").catch(() => fetchChecked(file, "reload"));
  await cache.put(url, response);
}

/**
 * @param {SiteFile} file
 * @param {RequestCache} cache
 */
async function fetchChecked(file, cache) {
  const response = await fetch(urlOf(file), { cache });
  const content = await response.arrayBuffer();
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  if (btoa(String.fromCharCode(...hash)) !== file.sha256) throw new Error(`${file.path} is not of this version`);
  // A new response, since browsers refuse to navigate to one that was redirected, as index.html often is.
  return new Response(content, { headers: response.headers });
}

async function install() {
  const [pageCache, engineCache] = await Promise.all([caches.open(PAGE_CACHE), caches.open(ENGINE_CACHE)]);
  await Promise.all(RELEASE.pageFiles.map((file) => store(pageCache, file)));
  for (const file of RELEASE.engineFiles) await store(engineCache, file);
}

async function activate() {
  await worker.clients.claim();
  for (const client of await worker.clients.matchAll()) client.postMessage({ version: RELEASE.version });
  // A still newer version may be on its way into the caches. It will clear up in its turn.
  if (worker.registration.installing || worker.registration.waiting) return;
  for (const name of await caches.keys()) {
    if (name.startsWith(PAGE_CACHE_PREFIX) && name !== PAGE_CACHE) await caches.delete(name);
  }
  const [engineCache, needed] = [await caches.open(ENGINE_CACHE), RELEASE.engineFiles.map(urlOf)];
  for (const request of await engineCache.keys()) if (!needed.includes(request.url)) await engineCache.delete(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.data === "activate" && worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + (pathname === ROOT.pathname ? `${pathname}index.html` : pathname);
  if (event.request.method !== "GET" || !PAGE_URLS.has(url)) return;
  event.respondWith(caches.match(url, { cacheName: PAGE_CACHE }).then((cached) => cached ?? fetch(event.request)));
});
