/**
 * The weight and book files by name. `build.js` generates files.js, with literal `new URL` calls so that bundlers find
 * the files.
 */
export const DATA: Record<string, { url: URL; bytes: number }>;
