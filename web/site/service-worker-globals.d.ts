/** What `npm/site.js` puts before service-worker.js. */
declare const RELEASE: {
  version: string;
  pageFiles: import("./release.js").SiteFile[];
  engineFiles: import("./release.js").SiteFile[];
};
