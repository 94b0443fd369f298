// The package's entry point under a bundler's development server.
//
// `vite dev` 6 and 7 pre-bundle a dependency into node_modules/.vite, where its `new URL(…, import.meta.url)` finds
// neither the worker nor the WebAssembly module. They leave an import of a .jsx file with a query out of that bundle,
// so this detour keeps browser.js in its own folder, even when another dependency is what imports the package.

export { Engine, canInterrupt, connect } from "./unbundled.jsx?flipsix";
