/** The weights and books by name. `build.js` writes the list, in a form that bundlers follow. */
export const DATA: Record<string, { url: URL; bytes: number }>;
