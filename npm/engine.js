// The class `Engine`, for browsers and Node.js alike. index.d.ts documents its methods.

/** @import * as Api from "./index.js" */
import { Calls, argument, setCommand } from "./calls.js";
// build.js copies client.js, replies.js and uploads.js from web/engine into the package.
import { Client } from "./client.js";
import { parseMoves, parseReviewProgress, parseRows } from "./replies.js";
import { toAnalysis, toOptions, toPosition, toReview, toScoredMove, toSolution } from "./results.js";
import { textFile, upload, uploadOf } from "./uploads.js";

/**
 * A command with a caller's values as its arguments. Undefined ones are left out.
 * @param {string} name
 * @param {unknown[]} values
 */
function command(name, ...values) {
  return [name, ...values.filter((value) => value !== undefined).map(argument)].join(" ");
}

/** @param {string} text */
function splitWords(text) {
  return text.split(/\s+/).filter(Boolean);
}

/** @param {string | Uint8Array | ArrayBuffer} record */
function recordFile(record) {
  if (typeof record === "string") return textFile(record);
  if (record instanceof Uint8Array || record instanceof ArrayBuffer) {
    return [uploadOf("the record", new Uint8Array(record))];
  }
  throw new TypeError("a record must be a string, a Uint8Array or an ArrayBuffer");
}

/**
 * Makes the package's `Engine` for a platform.
 * @param {typeof Api.connect} connect
 * @param {boolean} canInterrupt
 * @returns {typeof Api.Engine}
 */
export function engineClass(connect, canInterrupt) {
  return class Engine {
    #client;
    #calls;

    /** @param {Api.Options} [options] */
    constructor({ protocol = "native", ...options } = {}) {
      if (!["native", "gtp", "gogui"].includes(protocol)) throw new Error(`use connect() to speak ${protocol}`);
      this.#client = new Client((onText, onClose) => connect(onText, onClose, { protocol, ...options }));
      this.#calls = new Calls(this.#client);
    }

    /** @type {Api.Engine["ask"]} */
    ask(command, onLine) {
      return this.#calls.ask(command, onLine);
    }

    async stop() {
      await this.ask("stop");
    }

    close() {
      this.#client.close();
    }

    /** @type {Api.Engine["newGame"]} */
    async newGame(game, size) {
      if (game !== undefined) await this.ask(command("newgame", game, size));
      else await this.ask(size === undefined ? "clear_board" : command("boardsize", size));
    }

    /** @type {Api.Engine["setPosition"]} */
    async setPosition(obf) {
      await this.ask(command("setboard", ...splitWords(obf)));
    }

    /** @type {Api.Engine["play"]} */
    async play(moves) {
      const list = typeof moves === "string" ? splitWords(moves) : moves;
      if (list.length !== 0) await this.ask(`play ${Array.from(list, argument).join(" ")}`);
    }

    async undo() {
      await this.ask("undo");
    }

    async position() {
      const questions = ["status", "getboard", "threats", "opening"];
      return toPosition(await this.#calls.run((client) => Promise.all(questions.map((each) => client.ask(each)))));
    }

    async legalMoves() {
      return parseMoves(await this.ask("legal_moves"));
    }

    async history() {
      return parseMoves(await this.ask("history"));
    }

    /** @type {Api.Engine["bestMove"]} */
    async bestMove(options = {}) {
      return parseMoves(await this.#calls.search("reg_genmove", options));
    }

    /** @type {Api.Engine["genmove"]} */
    async genmove(options = {}) {
      const revert = (/** @type {string} */ reply) => parseMoves(reply).map(() => "undo");
      return parseMoves(await this.#calls.search("genmove", options, { revert }));
    }

    /** @type {Api.Engine["analyze"]} */
    async analyze(options = {}) {
      return toAnalysis(parseRows(await this.#calls.search(command("analyze", options.lines), options)));
    }

    /** @type {Api.Engine["analyzeStream"]} */
    async analyzeStream(onIteration, { lines, signal } = {}) {
      if (typeof onIteration !== "function") throw new TypeError("analyzeStream needs a function to call");
      if (!canInterrupt) throw new Error("not available: this browser cannot interrupt a search; use analyze");
      /** The rows of the latest iteration. @type {Record<string, string>[]} */
      let rows = [];
      await this.#calls.stream(command("analyze_stream", lines), signal, (line) => {
        const [row] = parseRows(line);
        if (row.rank !== "1") return void rows.push(row);
        const iteration = (rows = [row]);
        // The worker posts an iteration whole, so its other rows are added before this microtask runs.
        queueMicrotask(() => signal?.aborted || onIteration(toAnalysis(iteration)));
      });
      return toAnalysis(rows);
    }

    /** @type {Api.Engine["solve"]} */
    async solve(options = {}) {
      return toSolution(await this.#calls.search("solve", options));
    }

    async book() {
      return parseRows(await this.ask("book")).map(toScoredMove);
    }

    /** @type {Api.Engine["review"]} */
    async review(options = {}) {
      const onLine = (/** @type {string} */ line) => {
        const progress = parseReviewProgress(line);
        if (progress) options.onProgress?.(progress);
      };
      return toReview(await this.#calls.search(command("review", options.prescribed), options, { onLine }));
    }

    /** @type {Api.Engine["setOptions"]} */
    async setOptions(options) {
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      const commands = given.map(([name, value]) => setCommand(name, value));
      await this.#calls.run(async (client) => {
        for (const each of commands) await client.ask(each);
      });
    }

    async getOptions() {
      return toOptions(await this.ask("get"));
    }

    /** @type {Api.Engine["loadRecord"]} */
    async loadRecord(record, { game, size, number } = {}) {
      const [files, open] = [recordFile(record), command("open", game, size)];
      return this.#calls.run(async (client) => {
        await upload(client, files);
        const [counts] = parseRows(await client.ask(open));
        const games = Number(counts.games);
        if (number !== undefined && games > 1) await client.ask(command("pick", number));
        // A single game does not replace the engine's collection, so `pick` would take a game of an earlier record.
        else if ((number ?? 1) !== 1) throw new Error(`cannot load file: there is no game ${number}; the record has 1`);
        const { details, notes } = JSON.parse(await client.ask("gettree"));
        return { games, broken: Number(counts.broken), details, notes };
      });
    }

    /** @type {Api.Engine["exportRecord"]} */
    async exportRecord(format = "sgf") {
      return JSON.parse(await this.ask(command("export", format)));
    }
  };
}
