// The store of `flipsix study`: the library on disk, over a WebSocket. docs/study-library.md lists its messages.

/** @import { Store, StoreListeners } from "./contract.js" */
import { openSocket } from "../engine/socket.js";
import { Offline } from "./contract.js";

/** The server's limit. It is checked here too, since a much longer message would end the connection. */
const MAX_DOCUMENT_BYTES = 96 << 20;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 2000;
const RETRY_GROWTH = 1.1;

/** Requests and their replies, on a socket that is opened again whenever it closes. */
class Channel {
  #listeners;
  /** @type {WebSocket | null} */
  #socket = null;
  /** What `onStatus` was last told. @type {boolean | undefined} */
  #isOnline;
  /** The requests that wait for the first connection; null after it. @type {string[] | null} */
  #early = [];
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #pending = new Map();
  #lastId = 0;
  #retryMs = FIRST_RETRY_MS;
  /** Set while the next attempt to connect is waited for. @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {StoreListeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.#timer !== undefined) this.#connect();
    });
    this.#connect();
  }

  /**
   * @param {{ method: string, name?: string, revision?: string, content?: object }} request
   * @returns {Promise<any>}
   */
  async ask(request) {
    const id = ++this.#lastId;
    const text = JSON.stringify({ id, ...request });
    // A UTF-16 unit is at most three bytes, so most texts need no measuring.
    if (3 * text.length > MAX_DOCUMENT_BYTES && new Blob([text]).size > MAX_DOCUMENT_BYTES) {
      throw new Error(`cannot write ${request.name}: a document has at most ${MAX_DOCUMENT_BYTES >> 20} MiB`);
    }
    if (this.#early) this.#early.push(text);
    else if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
    else throw new Offline();
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  #connect() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    openSocket("library").then(
      (socket) => this.#opened(socket),
      () => this.#closed(),
    );
  }

  /** @param {WebSocket} socket */
  #opened(socket) {
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#closed();
    this.#socket = socket;
    this.#retryMs = FIRST_RETRY_MS;
    this.#early?.forEach((text) => socket.send(text));
    this.#early = null;
    this.#report(true);
  }

  #closed() {
    this.#socket = null;
    this.#timer = setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * RETRY_GROWTH, LAST_RETRY_MS);
    if (!this.#early) {
      this.#pending.forEach(({ reject }) => reject(new Offline()));
      this.#pending.clear();
    }
    this.#report(false);
  }

  /** @param {{ changed: string } | { id: number, result?: unknown, error?: string }} message */
  #receive(message) {
    if ("changed" in message) return this.#listeners.onChange(message.changed);
    const request = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.error === undefined) request?.resolve(message.result);
    else request?.reject(new Error(message.error));
  }

  /** @param {boolean} isOnline */
  #report(isOnline) {
    if (isOnline === this.#isOnline) return;
    this.#isOnline = isOnline;
    this.#listeners.onStatus(isOnline);
  }
}

/**
 * @param {StoreListeners} listeners
 * @returns {Store}
 */
export function openStore(listeners) {
  const channel = new Channel(listeners);
  return {
    list: (folder) => channel.ask({ method: "list", name: folder }),
    read: (name) => channel.ask({ method: "read", name }),
    write: (name, revision, content) => channel.ask({ method: "write", name, revision, content }),
    remove: (name, revision) => channel.ask({ method: "remove", name, revision }),
    place: () => channel.ask({ method: "place" }),
  };
}
