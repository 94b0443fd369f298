// What the page asks of a store, be it the server's folder or the static site's IndexedDB. A store holds documents
// named FOLDER/ID, where each part matches [a-z0-9-]{1,64}. It does not look inside a summary or a body.

/** @typedef {{ version: number, summary: object, body: unknown }} Content */
/** @typedef {Content & { revision: string }} Stored A revision is opaque, new for each content, and never empty. */
/** @typedef {{ name: string, revision: string, summary: object } | { name: string, error: string }} Listing */

/**
 * @typedef {object} StoreListeners
 * @property {(name: string) => void} onChange Another tab wrote or removed that document.
 * @property {(isOnline: boolean) => void} onStatus The link came up, also for the first time, or went down. Changes
 *   made while it is down get no `onChange`.
 */

/**
 * Calls made before the first connection wait for it. Calls made while the link is down, or cut off by its fall, reject
 * with `Offline`; a change that was cut off may have been made.
 * @typedef {object} Store
 * @property {(folder: string) => Promise<Listing[]>} list
 * @property {(name: string) => Promise<Stored | null>} read Rejects, naming the file, if it is damaged.
 * @property {(name: string, revision: string, content: Content) => Promise<string | null>} write `revision` is the one
 *   last read, or "" for a new document. Gives the new revision once it is durable, or null, changing nothing, if the
 *   stored revision is another. Rejects with the cause of any other failure.
 * @property {(name: string, revision: string) => Promise<boolean>} remove Gives false, changing nothing, if the stored
 *   revision is another.
 * @property {() => Promise<string>} place Where the library is, in words for the user.
 */

/** The store cannot be reached for now. It reconnects by itself. */
export class Offline extends Error {
  constructor(message = "The library cannot be reached: flipsix study is not running.") {
    super(message);
  }
}
