// Parsers for the engine's replies. The npm package has a copy of this file, so it must import nothing.

/**
 * The `key=value` words of each line of a reply.
 * @param {string} reply
 * @returns {Record<string, string>[]}
 */
export function parseRows(reply) {
  const fields = (/** @type {string} */ line) => Object.fromEntries(line.split(" ").map((word) => word.split("=")));
  return reply.split("\n").filter(Boolean).map(fields);
}

/**
 * The moves in a reply, or in the value of a `key=value` word.
 * @param {string} [text]
 */
export function parseMoves(text = "") {
  return text.split(/[ ,+]/).filter((move) => move && move !== "none");
}

/**
 * @param {string} status The reply to `status`.
 * @param {string} board The reply to `getboard`.
 */
export function parseStanding(status, board) {
  const [{ turn, result, stones_left = "1" }] = parseRows(status);
  const side = turn === "none" ? null : /** @type {"black" | "white"} */ (turn);
  return { cells: board.split(" ")[0], turn: side, result, stonesLeft: Number(stones_left) };
}

/**
 * The score that a line of the reply to `review` gives while the engine works, or null for the reply's last line.
 * @param {string} line
 * @returns {{ stones: number, lead: number, proved: boolean } | null}
 */
export function parseReviewProgress(line) {
  const { stones, lead, proved } = line.startsWith("{") ? JSON.parse(line) : {};
  return stones ? { stones, lead, proved } : null;
}

/**
 * The JSON that ends the reply to `review`. Throws if a search failed after the reply had begun.
 * @param {string} reply
 */
export function parseReview(reply) {
  const last = reply.slice(reply.lastIndexOf("\n") + 1);
  if (last.startsWith("?")) throw new Error(last.slice(2));
  return JSON.parse(last);
}
