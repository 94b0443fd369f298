// The protocol client that the page and the npm package share, on a link with no engine behind it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../engine/client.js";

/** @param {(cause?: Error) => Error} [errorOfEnd] */
function start(errorOfEnd) {
  /** @type {{ write: (text: string) => void, end: (cause?: Error) => void }} */
  const engine = { write() {}, end() {} };
  const client = new Client((write, end) => {
    Object.assign(engine, { write, end });
    return { send() {}, close() {} };
  }, errorOfEnd);
  return { client, engine };
}

test("replies are matched to their commands wherever the output is cut", async () => {
  const { client, engine } = start();
  /** @type {string[]} */
  const lines = [];
  const replies = [client.ask("7 name"), client.ask("play a1"), client.ask("review", (line) => lines.push(line))];
  for (const letter of "=7 flipsix\n\n? illegal move\n\n= \none\ntwo\n\n") engine.write(letter);
  const texts = await Promise.all(replies.map((reply) => reply.catch(String)));
  assert.deepEqual(texts, ["flipsix", "Error: illegal move", "one\ntwo"]);
  assert.deepEqual(lines, ["one", "two"]);
  assert.ok(client.isIdle && client.isOpen);
});

test("closing rejects pending and later commands without waiting for the link", async () => {
  const { client } = start(() => new Error("gone"));
  const pending = client.ask("solve");
  client.close();
  assert.ok(!client.isOpen);
  await assert.rejects(pending, /gone/);
  await assert.rejects(client.ask("name"), /gone/);
});

test("the cause of a failure outlives closing", async () => {
  const { client, engine } = start();
  engine.end(new Error("out of memory"));
  client.close();
  await assert.rejects(client.ask("name"), /out of memory/);
});
