/** The weights and books by name. `build.js` writes files.js, with `new URL` calls that bundlers follow. */
export const DATA: Record<string, { url: URL; bytes: number }>;
