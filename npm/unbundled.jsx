// This file has no JSX. development.js explains its extension.

export * from "./browser.js";
