// One protocol session inside a worker. It instantiates the WebAssembly module (`src/wasm`) and supplies its imports.

/**
 * @typedef {{ module: WebAssembly.Module, options: object }} Start The first message to a worker.
 * @typedef {Uint8Array | null} Input Each later message: whole lines, or null for the end of input.
 * @typedef {{ text: string } | { failure: string | undefined }} Output A message from a worker: protocol output, or the
 *   end of the session, with an error message if it failed.
 *
 * @typedef {object} WorkerPlatform
 * @property {(output: Output) => void} post
 * @property {(name: string) => Uint8Array | Promise<Uint8Array>} read Gives a data file.
 * @property {(open: Function) => WebAssembly.ImportValue} [suspending] Wraps an import, if `read` may give a promise.
 * @property {WebAssembly.ImportValue} pollInput Hands waiting messages to the session, in the middle of a search.
 * @property {(work: Work) => Work} prepare Wraps the export `work`, if `pollInput` needs that to suspend the module.
 *
 * @typedef {(dialogue: number) => number | Promise<number>} Work Runs the queued lines; gives 0 if the session is over.
 *
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} allocate
 * @property {(options: number, length: number, entropy: number) => number} start
 * @property {(dialogue: number, text: number, length: number) => void} announce
 * @property {(dialogue: number) => void} end_input
 * @property {Work} work
 */

/** How often a running search polls for input. */
const POLL_INTERVAL_MS = 5;

export class Session {
  #platform;
  /** @type {{ exports: Exports, pointer: number, work: Work } | undefined} */
  #engine;
  #isWorking = false;
  #hasEnded = false;
  /** @type {string | undefined} */
  #failure;
  /** Milliseconds spent downloading data files. The engine's clock omits them, so they cost a search no time. */
  #downloadTime = 0;
  /** Milliseconds spent running commands, up to `#busySince`. The engine reports this as its CPU time. */
  #busyTime = 0;
  #busySince = 0;

  /** @param {WorkerPlatform} platform */
  constructor(platform) {
    this.#platform = platform;
  }

  /** @param {Start | Input} message */
  async receive(message) {
    if (this.#hasEnded) return;
    try {
      const { exports, pointer, work } = (this.#engine ??= this.#start(/** @type {Start} */ (message)));
      if (message === null) exports.end_input(pointer);
      if (message instanceof Uint8Array) exports.announce(pointer, this.#copy(exports, message), message.length);
      if (this.#isWorking) return;
      [this.#isWorking, this.#busySince] = [true, this.#now()];
      const isOpen = work(pointer);
      // Await only a real promise. Awaiting a number would yield with `#isWorking` still set, and a message that
      // arrived then would be queued but never run.
      if (!(typeof isOpen === "number" ? isOpen : await isOpen)) this.#end(undefined);
      [this.#isWorking, this.#busyTime] = [false, this.#busyTime + this.#now() - this.#busySince];
    } catch (error) {
      this.#end(this.#failure ?? (error instanceof Error ? error.message : String(error)));
    }
  }

  /** @param {Start} start */
  #start({ module, options }) {
    const instance = new WebAssembly.Instance(module, { host: this.#imports(() => exports) });
    const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
    const json = new TextEncoder().encode(JSON.stringify(options));
    const pointer = exports.start(this.#copy(exports, json), json.length, Math.random() * 2 ** 32);
    if (!pointer) throw new Error(this.#failure);
    return { exports, pointer, work: this.#platform.prepare(exports.work) };
  }

  /**
   * The module's imports, which `src/system/host.rs` declares.
   * @param {() => Exports} exports
   */
  #imports(exports) {
    const decoder = new TextDecoder();
    /** @type {(start: number, length: number) => string} */
    const text = (start, length) => decoder.decode(bytesAt(exports(), start, length));
    let lastPoll = 0;
    /** @type {Uint8Array} */
    let opened = new Uint8Array();
    /** @type {(name: number, length: number) => number | Promise<number>} */
    const open = (name, length) => {
      const started = performance.now();
      const keep = (/** @type {Uint8Array} */ file) => {
        this.#downloadTime += performance.now() - started;
        return (opened = file).length;
      };
      const file = this.#platform.read(text(name, length));
      return file instanceof Promise ? file.then(keep) : keep(file);
    };
    return {
      now: () => this.#now(),
      busy_time: () => this.#busyTime + this.#now() - this.#busySince,
      is_poll_due: () => {
        const now = performance.now();
        if (now - lastPoll < POLL_INTERVAL_MS) return false;
        lastPoll = now;
        return true;
      },
      poll_input: this.#platform.pollInput,
      open: this.#platform.suspending?.(open) ?? open,
      read: (/** @type {number} */ start) => {
        bytesAt(exports(), start, opened.length).set(opened);
        opened = new Uint8Array();
      },
      /** @type {(start: number, length: number) => void} */
      write: (start, length) => this.#platform.post({ text: text(start, length) }),
      /** @type {(start: number, length: number) => void} */
      write_error: (start, length) => void (this.#failure = text(start, length)),
    };
  }

  /**
   * @param {Exports} exports
   * @param {Uint8Array} bytes
   */
  #copy(exports, bytes) {
    const start = exports.allocate(bytes.length);
    bytesAt(exports, start, bytes.length).set(bytes);
    return start;
  }

  #now() {
    return performance.now() - this.#downloadTime;
  }

  /** @param {string | undefined} failure */
  #end(failure) {
    this.#hasEnded = true;
    this.#platform.post({ failure });
  }
}

/**
 * A view of the module's memory, valid until the memory grows. Addresses from 2 GiB on arrive as negative numbers,
 * hence the `>>> 0`.
 * @param {Exports} exports
 * @param {number} start
 * @param {number} length
 */
function bytesAt({ memory }, start, length) {
  return new Uint8Array(memory.buffer, start >>> 0, length);
}
