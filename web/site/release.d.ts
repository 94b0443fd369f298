/** A file of the site. `path` is relative to index.html, and `sha256` is in Base64. */
export interface SiteFile {
  path: string;
  bytes: number;
  sha256: string;
}

/** A hash of all the site's files. `npm/site.js` generates release.js. */
export const VERSION: string;
/** The WebAssembly module and the data files, by the names that the engine knows, most needed first. */
export const ENGINE_FILES: Record<string, SiteFile>;
