// JSON in the browser's own storage, which may be full or forbidden.

/** @typedef {"localStorage" | "sessionStorage"} StorageName */

/**
 * The value under `key`, or null if it is missing or not JSON.
 * @param {StorageName} storage
 * @param {string} key
 */
export function readJson(storage, key) {
  try {
    return JSON.parse(globalThis[storage].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Stores a value, or removes the key for null. Tells whether the browser did.
 * @param {StorageName} storage
 * @param {string} key
 * @param {unknown} value
 */
export function writeJson(storage, key, value) {
  try {
    if (value === null) globalThis[storage].removeItem(key);
    else globalThis[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The keys of localStorage that start with `prefix`.
 * @param {string} prefix
 */
export function keysWith(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/**
 * A key for this page's library alone. One port may serve different libraries in turn, each under its own path.
 * @param {string} name
 */
export function ownKey(name) {
  return `flipsix.${name}.${new URL(".", location.href).pathname}`;
}
