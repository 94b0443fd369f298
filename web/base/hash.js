// Names for the library's documents.

/** The offset bases and multipliers of three independent 32-bit hashes of the FNV-1a kind. */
const LANES = [
  [0x811c9dc5, 0x01000193],
  [0x9e3779b9, 0x85ebca6b],
  [0x27d4eb2f, 0xc2b2ae35],
];

/** @param {Iterable<number>} words */
function hex(words) {
  return Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

/**
 * A 96-bit hash. Stored documents are found by it, so it must not change. Web Crypto's digests would need HTTPS.
 * @param {string} text
 */
export function hashOf(text) {
  const lanes = LANES.map(([hash, multiplier]) => {
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), multiplier);
      hash ^= hash >>> 15;
    }
    return hash;
  });
  return hex(lanes);
}

export function randomId() {
  return hex(crypto.getRandomValues(new Uint32Array(LANES.length)));
}
