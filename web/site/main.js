// The static site's own entry point: it makes the site work offline, and offers its updates.

import { Question } from "./banner.js";
import { VERSION } from "./release.js";
import { loader } from "./transport.js";

const WORKER = new URL("../service-worker.js", import.meta.url);

/** A script that failed to download would leave the page blank without a word. */
function watchScripts() {
  const failure = new Question("failure", { Retry: () => location.reload() });
  for (const { src, type } of document.scripts) {
    if (type !== "module" || !src || src === import.meta.url) continue;
    import(src).catch((error) => {
      failure.show("Could not load the page", error.message);
      addEventListener("online", () => location.reload());
    });
  }
}

/** @param {ServiceWorkerRegistration} registration */
function offerUpdates(registration) {
  /** @type {Question} */
  const question = new Question("update", {
    Later: () => question.hide(),
    Update: () => registration.waiting?.postMessage("activate"),
  });
  const offer = () => {
    // The first worker also waits for a moment, with none before it.
    if (registration.waiting && registration.active) question.show("A new version is ready", "Your games are kept.");
    else question.hide();
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
}

async function install() {
  // Once the site is installed, the browser itself looks for updates at each visit.
  const registration = await navigator.serviceWorker.getRegistration();
  if (registration && navigator.serviceWorker.controller?.scriptURL === WORKER.href) return offerUpdates(registration);
  // The worker finds these files in the cache. If it fetched them itself, they would compete with the first scores.
  await loader.fetchRest();
  offerUpdates(await navigator.serviceWorker.register(WORKER, { updateViaCache: "none" }));
}

function keepInstalling() {
  install().catch(() => addEventListener("online", keepInstalling, { once: true }));
}

watchScripts();
// Pages without HTTPS have no service workers.
if ("serviceWorker" in navigator && "caches" in self) {
  // A worker names its version as it takes over. A page of another version would mix its files with that one's.
  navigator.serviceWorker.onmessage = ({ data }) => data.version !== VERSION && location.reload();
  keepInstalling();
}
