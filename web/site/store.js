// The library in IndexedDB. The static site has this file in place of library/store.js.

/** @import { Listing, Store, StoreListeners } from "../library/contract.js" */
import { Offline } from "../library/contract.js";

const DATABASE = "flipsix-library";
/** The version of this database's object stores. Each document has a version of its own. */
const SCHEMA_VERSION = 1;
/** Both are keyed by a document's name. A listing reads only the small records of the first. */
const [SUMMARIES, BODIES] = ["summaries", "bodies"];
const REOPEN_MS = 1000;
/** Some browsers ask the user about persistent storage, so the request waits until there is work to keep. */
const GAME_WRITES_BEFORE_PERSISTING = 10;

/**
 * @param {StoreListeners} listeners
 * @returns {Store}
 */
export function openStore({ onChange, onStatus }) {
  const channel = new BroadcastChannel(DATABASE);
  channel.onmessage = (event) => onChange(event.data);
  let gameWrites = 0;
  /** Null while the connection is down. @type {Promise<IDBDatabase> | null} */
  let connection = null;

  function connect() {
    const opening = openDatabase().then((database) => {
      connection = opening;
      // The browser closes it when the site's data is cleared, or when its storage process dies.
      database.onclose = reconnect;
      database.onversionchange = () => (database.close(), reconnect());
      onStatus(true);
      return database;
    });
    return opening;
  }

  function reconnect() {
    connection = null;
    onStatus(false);
    const attempt = () => {
      const opening = connect();
      opening.catch((error) => {
        if (error.name === "VersionError") connection = opening;
        else setTimeout(attempt, REOPEN_MS);
      });
    };
    attempt();
  }

  /**
   * Runs `work` in one transaction, and gives its result once that has been committed.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(summaries: IDBObjectStore, bodies: IDBObjectStore) => Promise<T>} work
   */
  async function transact(mode, work) {
    const used = connection;
    if (!used) throw new Offline("The browser has closed its storage.");
    try {
      const transaction = (await used).transaction([SUMMARIES, BODIES], mode, { durability: "strict" });
      const committed = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      const working = work(transaction.objectStore(SUMMARIES), transaction.objectStore(BODIES)).catch((error) => {
        // Half of a write must not be committed. A failed request has aborted the transaction already.
        if (!transaction.error) transaction.abort();
        throw error;
      });
      return (await Promise.all([working, committed]))[0];
    } catch (error) {
      throw explain(/** @type {Error | null} */ (error));
    }
  }

  /**
   * Runs `change` and tells the other tabs, if the stored revision of the document is `revision`.
   * @param {string} name
   * @param {string} revision
   * @param {(summaries: IDBObjectStore, bodies: IDBObjectStore) => void} change
   */
  async function changeIfCurrent(name, revision, change) {
    checkName(name, 2);
    const isCurrent = await transact("readwrite", async (summaries, bodies) => {
      if (((await resultOf(summaries.get(name)))?.revision ?? "") !== revision) return false;
      change(summaries, bodies);
      return true;
    });
    if (isCurrent) channel.postMessage(name);
    return isCurrent;
  }

  connection = connect();
  // Each call reports the failure.
  connection.catch(() => {});

  return {
    async list(folder) {
      checkName(folder, 1);
      // "0" is the character after "/".
      const names = IDBKeyRange.bound(`${folder}/`, `${folder}0`, false, true);
      /** @type {Listing[]} */
      const listings = await transact("readonly", (summaries) => resultOf(summaries.getAll(names)));
      return listings;
    },

    async read(name) {
      checkName(name, 2);
      const [listing, text] = await transact("readonly", (summaries, bodies) =>
        Promise.all([resultOf(summaries.get(name)), resultOf(bodies.get(name))]),
      );
      if (!listing) return null;
      try {
        const { version, body } = JSON.parse(text);
        return { version, summary: listing.summary, body, revision: listing.revision };
      } catch (cause) {
        throw new Error(`${name} is damaged in the browser's storage.`, { cause });
      }
    },

    async write(name, revision, { version, summary, body }) {
      // Through JSON, so that a document comes back as it would from the server.
      const listing = { name, revision: newRevision(), summary: JSON.parse(JSON.stringify(summary)) };
      const text = JSON.stringify({ version, body });
      const isWritten = await changeIfCurrent(name, revision, (summaries, bodies) => {
        summaries.put(listing, name);
        bodies.put(text, name);
      });
      const isUsersWork = isWritten && name.startsWith("games/") && navigator.userActivation?.hasBeenActive;
      if (isUsersWork && ++gameWrites === GAME_WRITES_BEFORE_PERSISTING) navigator.storage?.persist().catch(() => {});
      return isWritten ? listing.revision : null;
    },

    remove(name, revision) {
      return changeIfCurrent(name, revision, (summaries, bodies) => {
        summaries.delete(name);
        bodies.delete(name);
      });
    },

    async place() {
      return `this browser's storage for ${location.host}`;
    },
  };
}

/** @returns {Promise<IDBDatabase>} */
async function openDatabase() {
  const request = indexedDB.open(DATABASE, SCHEMA_VERSION);
  request.onupgradeneeded = () => [SUMMARIES, BODIES].forEach((name) => request.result.createObjectStore(name));
  return resultOf(request);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {string} name
 * @param {number} count The parts that it must have: one for a folder, two for a document.
 */
function checkName(name, count) {
  const parts = String(name).split("/");
  if (parts.length !== count || !parts.every((part) => /^[a-z0-9-]{1,64}$/.test(part)))
    throw new Error(`${JSON.stringify(name)} is not a name in the library.`);
}

/** Random, since a counter would repeat after a removal. `randomUUID` is missing on pages without HTTPS. */
function newRevision() {
  return crypto.getRandomValues(new BigUint64Array(2)).reduce((all, part) => `${all}${part.toString(36)}`, "");
}

/** An error of IndexedDB, in words for the user. @param {Error | null} cause */
function explain(cause) {
  const failure = (/** @type {string} */ message) => new Error(message, { cause });
  switch (cause?.name) {
    case "QuotaExceededError":
      return failure("The browser's storage is full. Export the library, then remove games or free some disk space.");
    case "SecurityError":
      return failure("The browser forbids this site to store anything. Allow its cookies and site data, and reload.");
    case "VersionError":
      return failure("A newer version of this page has changed the library. Reload to use it.");
    // These come when the connection is closed under a transaction, or just before it.
    case "AbortError":
    case "InvalidStateError":
      return new Offline("The browser has closed its storage.");
    default:
      return failure(`The browser's storage failed: ${cause?.message ?? "no cause is given"}`);
  }
}
