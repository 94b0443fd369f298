// The package's tarball in projects of Vite and webpack that have no configuration file, in a browser.

/** @import { Tab } from "../../web/tests/browser.js" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { DESKTOP, browserTest, folder } from "../../web/tests/browser.js";
import { siteTest } from "./host.js";

const PACKAGE = process.env.PACKAGE ?? assert.fail("PACKAGE must be the path of the tarball");
const VITE = ["vite@6.4.6", "vite@7.3.8", "vite@8.4.6"];
const WEBPACK = ["webpack@5.114.5", "webpack-cli@7.3.4", "webpack-dev-server@5.2.7"];

/** @param {string} script */
function page(script) {
  return `<!doctype html><link rel="icon" href="data:,"><script ${script}></script>`;
}

/** @param {string} name The package that the page takes the engine from. */
function entry(name) {
  return { "src/index.js": `import { Engine } from "${name}";\nself.engine = new Engine({ hash: 4 });\n` };
}

class Project {
  #folder;
  #tools;
  #isInstalled = false;

  /** @param {string[]} tools */
  constructor(tools) {
    this.#folder = join(folder, tools[0].replace("@", "-"));
    this.#tools = tools;
  }

  get dist() {
    return join(this.#folder, "dist");
  }

  /**
   * Installs the packages once, clears what earlier tests built, and adds files.
   * @param {Record<string, string>} files
   */
  prepare(files) {
    if (!this.#isInstalled) {
      this.#write({ "package.json": "{}" });
      const words = ["install", "--silent", "--no-audit", "--no-fund", PACKAGE, ...this.#tools];
      execFileSync("npm", words, { cwd: this.#folder, stdio: "inherit" });
      this.#isInstalled = true;
    }
    for (const path of ["dist", "node_modules/.vite"])
      rmSync(join(this.#folder, path), { recursive: true, force: true });
    this.#write(files);
  }

  /** @param {Record<string, string>} files */
  #write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.#folder, name)), { recursive: true });
      writeFileSync(join(this.#folder, name), text);
    }
  }

  /** @param {string[]} command */
  run([tool, ...words]) {
    execFileSync(`node_modules/.bin/${tool}`, words, { cwd: this.#folder, encoding: "utf8", stdio: "pipe" });
  }

  /**
   * Runs a tool's server while `steps` use it.
   * @param {string[]} command
   * @param {(origin: string) => Promise<void>} steps
   */
  async serve([tool, ...words], steps) {
    const port = await freePort();
    const flags = [...words, "--host", "127.0.0.1", "--port", String(port)];
    const server = spawn(`node_modules/.bin/${tool}`, flags, {
      cwd: this.#folder,
      env: { ...process.env, NO_COLOR: "1" },
    });
    const exit = once(server, "exit");
    try {
      let output = "";
      await new Promise((resolve, reject) => {
        const read = (/** @type {Buffer} */ chunk) => (output += chunk).includes(`127.0.0.1:${port}`) && resolve(null);
        for (const stream of [server.stdout, server.stderr]) stream.on("data", read);
        exit.then(() => reject(new Error(`${tool} ended: ${output}`)), reject);
      });
      await steps(`http://127.0.0.1:${port}`);
    } finally {
      server.kill("SIGKILL");
      await exit;
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/**
 * Checks that the page's engine plays both games, and that each data file is fetched only when it is needed.
 * @param {Tab} tab
 * @param {string} url
 */
async function checkEngine({ page }, url) {
  /** @type {string[]} */
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  /** Gives the result of some calls, and how many files they fetched. @param {string} calls */
  const run = async (calls) => {
    const result = await page.evaluate(calls);
    const files = requests.splice(0).filter((each) => /\.(weights|book|bin)$/.test(each));
    for (const file of files) assert.ok(file.startsWith(url), file);
    return [result, files.length];
  };
  await page.goto(url);
  assert.deepEqual(await run("engine.legalMoves()"), [["3d", "4c", "5f", "6e"], 0]);
  assert.deepEqual(await run("engine.book().then((book) => book.length)"), [4, 1]);
  assert.deepEqual(await run("engine.analyze({ depth: 4 }).then(({ lines }) => lines[0].depth)"), [4, 1]);
  const connect6 = `engine.newGame("connect6"), engine.play("J9"), engine.analyze({ nodes: 100 })`;
  assert.deepEqual(await run(`${connect6}.then(({ lines }) => lines[0].moves.length)`), [2, 1]);
  assert.deepEqual(await run("engine.book().then((book) => book.length > 0)"), [true, 1]);
  const stream = "engine.analyzeStream(() => engine.stop(), { lines: 2 })";
  assert.deepEqual(await run(`${stream}.then(({ lines }) => lines.length)`), [2, 0]);
  // A development server's client would report the server's end as an error.
  await page.close();
}

for (const vite of VITE) {
  const project = new Project([vite]);
  const files = { "index.html": page('type="module" src="/src/index.js"'), ...entry("flipsix") };

  for (const base of ["/", "/club/board/"]) {
    browserTest(`${vite}: dev at ${base}`, DESKTOP, async (tab) => {
      project.prepare(files);
      await project.serve(["vite", "dev", "--base", base], (origin) => checkEngine(tab, origin + base));
    });

    browserTest(`${vite}: build and preview at ${base}`, DESKTOP, async (tab) => {
      project.prepare(files);
      project.run(["vite", "build", "--base", base]);
      await project.serve(["vite", "preview", "--base", base], (origin) => checkEngine(tab, origin + base));
    });
  }

  browserTest(`${vite}: dev, through another dependency`, DESKTOP, async (tab) => {
    project.prepare({
      ...files,
      ...entry("wrapper"),
      "node_modules/wrapper/package.json": '{ "name": "wrapper", "type": "module", "exports": "./index.js" }',
      "node_modules/wrapper/index.js": 'export * from "flipsix";',
    });
    await project.serve(["vite", "dev"], (origin) => checkEngine(tab, `${origin}/`));
  });
}

const webpack = new Project(WEBPACK);

for (const mode of ["development", "production"]) {
  siteTest(`${WEBPACK[0]}: a ${mode} build under a sub-path`, DESKTOP, async (tab, host) => {
    webpack.prepare({ ...entry("flipsix"), "dist/index.html": page('src="main.js"') });
    webpack.run(["webpack", "--mode", mode]);
    host.folder = webpack.dist;
    await checkEngine(tab, host.url);
  });
}

browserTest(`${WEBPACK[0]}: serve`, DESKTOP, async (tab) => {
  webpack.prepare({ ...entry("flipsix"), "public/index.html": page('src="main.js"') });
  await webpack.serve(["webpack", "serve", "--mode", "development"], (origin) => checkEngine(tab, `${origin}/`));
});
