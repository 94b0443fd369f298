// Builds the WebAssembly engine, and from it the npm package and the study board as a static site.
// Usage: node npm/build.js [FOLDER] [--module FILE]. FOLDER is target/dist by default. With a module from an earlier
// build, nothing is compiled.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { makeSite } from "./site.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";
/** The same as `STACK_BYTES` in `src/system/stack.rs`. */
const STACK_BYTES = 8 << 20;
/** Files in npm/ that serve the build. */
const NOT_PACKED = ["build.js", "files.d.ts", "site.js"];
const PACKAGE_FILES = [
  ...readdirSync(join(ROOT, "npm"))
    .filter((name) => /\.(jsx?|d\.ts)$/.test(name) && !NOT_PACKED.includes(name))
    .map((name) => `npm/${name}`),
  ...["base/queue", "engine/client", "engine/replies", "engine/uploads"].map((name) => `web/${name}.js`),
  "LICENSE-APACHE",
  "LICENSE-MIT",
];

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

/** The paths of the weights and books, by the names GAME-FILE that the Rust macro `built_in!` asks the host for. */
function findData() {
  const entries = ["connect6", "reversi"].flatMap((game) => {
    const folder = join(ROOT, "src", game, "data");
    return readdirSync(folder).map((file) => [`${game}-${file}`, join(folder, file)]);
  });
  return /** @type {Record<string, string>} */ (Object.fromEntries(entries));
}

/**
 * @param {string} folder
 * @param {string} module
 * @param {string} version
 */
function makePackage(folder, module, version) {
  cpSync(module, join(folder, "flipsix.wasm"));
  for (const file of PACKAGE_FILES) cpSync(join(ROOT, file), join(folder, basename(file)));
  let list = "";
  for (const [name, source] of Object.entries(findData())) {
    cpSync(source, join(folder, "data", name));
    list += `  "${name}": { url: new URL("./data/${name}", import.meta.url), bytes: ${statSync(source).size} },\n`;
  }
  writeFileSync(join(folder, "files.js"), `export const DATA = {\n${list}};\n`);
  cpSync(join(ROOT, "docs", "javascript.md"), join(folder, "README.md"));
  const manifest = { ...JSON.parse(readFileSync(join(ROOT, "npm", "package.json"), "utf8")), version };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  // Through a shell, since npm is a batch file on Windows.
  return execSync("npm pack --silent --pack-destination ..", { cwd: folder, encoding: "utf8" }).trim();
}

/** @param {string} folder */
function printSizes(folder) {
  for (const file of ["flipsix.wasm", ...readdirSync(join(folder, "data")).map((name) => `data/${name}`)]) {
    const bytes = readFileSync(join(folder, file));
    const [plain, packed] = [bytes, gzipSync(bytes)].map(({ length }) => String(Math.ceil(length / 1000)).padStart(6));
    console.log(`${file.padEnd(28)}${plain} kB${packed} kB with gzip`);
  }
}

const { values, positionals } = parseArgs({ options: { module: { type: "string" } }, allowPositionals: true });
const { target_directory, packages } = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
const module = values.module ?? compile(target_directory);
const out = resolve(positionals[0] ?? join(target_directory, "dist"));
const [packageFolder, siteFolder] = ["flipsix-npm", "flipsix-study"].map((name) => join(out, name));
for (const folder of [packageFolder, siteFolder]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}
const tarball = makePackage(packageFolder, module, packages[0].version);
makeSite(ROOT, siteFolder, { "flipsix.wasm": module, ...findData() });
printSizes(packageFolder);
console.log(`The npm package: ${join(out, tarball)}\nThe study board: ${siteFolder}`);
