// Builds the WebAssembly engine, and from it the npm package and the study board as a static site.
// Usage: node npm/build.js [FOLDER], which is target/dist by default.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";
/** The same as `STACK_BYTES` in `src/system/stack.rs`. */
const STACK_BYTES = 8 << 20;
const BROWSER_FILES = ["npm/browser.js", "npm/link.js", "npm/session.js", "npm/worker.js", "web/engine/client.js"];
/** The study page's files: those that `src/app/server/assets.rs` embeds in the program. */
const PAGE_SOURCES = ["index.html", "base", "board", "engine", "modes", "pages", "panels", "state"];

/** @param {string[]} words */
function cargo(...words) {
  return execFileSync("cargo", words, { cwd: ROOT, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/** @param {string} targetFolder */
function compile(targetFolder) {
  // Setting the crate type here, not in Cargo.toml, keeps native builds from also linking a shared library.
  const crate = ["--lib", "--crate-type", "cdylib", "--no-default-features", "--features", "npm", "--locked"];
  const flags = ["-C", "target-feature=+simd128", "-C", `link-arg=-zstack-size=${STACK_BYTES}`];
  cargo("rustc", ...crate, "--profile", "wasm", "--target", TARGET, "--", ...flags);
  return join(targetFolder, TARGET, "wasm", "flipsix.wasm");
}

/**
 * Copies the WebAssembly module, the browser's scripts and the weights and books into `folder`. Each data file is named
 * GAME-FILE, which is the name that the Rust macro `built_in!` asks the host for.
 * @param {string} folder
 * @param {string} module
 */
function placeEngine(folder, module) {
  cpSync(module, join(folder, "flipsix.wasm"));
  for (const file of BROWSER_FILES) cpSync(join(ROOT, file), join(folder, basename(file)));
  for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(join(ROOT, file), join(folder, file));
  let list = "";
  for (const game of ["reversi", "connect6"]) {
    for (const file of readdirSync(join(ROOT, "src", game, "data"))) {
      const [source, name] = [join(ROOT, "src", game, "data", file), `${game}-${file}`];
      cpSync(source, join(folder, "data", name));
      list += `  "${name}": { url: new URL("./data/${name}", import.meta.url), bytes: ${statSync(source).size} },\n`;
    }
  }
  writeFileSync(join(folder, "files.js"), `export const DATA = {\n${list}};\n`);
}

/**
 * @param {string} folder
 * @param {string} module
 * @param {string} version
 */
function makePackage(folder, module, version) {
  placeEngine(folder, module);
  for (const file of ["node.js", "node-worker.js", "index.d.ts"]) cpSync(join(ROOT, "npm", file), join(folder, file));
  cpSync(join(ROOT, "docs", "javascript.md"), join(folder, "README.md"));
  const manifest = { ...JSON.parse(readFileSync(join(ROOT, "npm", "package.json"), "utf8")), version };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  // Through a shell, since npm is a batch file on Windows.
  return execSync("npm pack --silent --pack-destination ..", { cwd: folder, encoding: "utf8" }).trim();
}

/**
 * @param {string} folder
 * @param {string} module
 */
function makeSite(folder, module) {
  for (const name of PAGE_SOURCES) cpSync(join(ROOT, "web", name), join(folder, name), { recursive: true });
  placeEngine(join(folder, "flipsix"), module);
  writeFileSync(join(folder, "engine", "transport.js"), 'export { connect } from "../flipsix/browser.js";\n');
}

/** @param {string} folder */
function printSizes(folder) {
  for (const file of ["flipsix.wasm", ...readdirSync(join(folder, "data")).map((name) => `data/${name}`)]) {
    const bytes = readFileSync(join(folder, file));
    const [plain, packed] = [bytes, gzipSync(bytes)].map(({ length }) => String(Math.ceil(length / 1000)).padStart(6));
    console.log(`${file.padEnd(28)}${plain} kB${packed} kB with gzip`);
  }
}

const { target_directory, packages } = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
const module = compile(target_directory);
const out = resolve(process.argv[2] ?? join(target_directory, "dist"));
const [packageFolder, siteFolder] = ["flipsix-npm", "flipsix-study"].map((name) => join(out, name));
for (const folder of [packageFolder, siteFolder]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}
const tarball = makePackage(packageFolder, module, packages[0].version);
makeSite(siteFolder, module);
printSizes(packageFolder);
console.log(`The npm package: ${join(out, tarball)}\nThe study board: ${siteFolder}`);
