// Every screen, at each size and in both themes: it fits, what matters is in view, and its text can be read.

/** @import { Tab } from "./browser.js" */
import assert from "node:assert/strict";
import { DESKTOP, LANDSCAPE, LAPTOP, PHONE, browserTest, writeTemporary } from "./browser.js";
import { ANNOTATED, CLUB, FOUR } from "./games.js";

/**
 * Runs in the page. Gives each text outside the board's and the graph's pictures that has a contrast below 4.5.
 * `contrast.test.js` checks those.
 */
function faintTexts() {
  const channels = (/** @type {string} */ colour) => (colour.match(/[\d.]+/g) ?? []).map(Number);
  const linear = (/** @type {number} */ value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4);
  const luminance = (/** @type {number[]} */ [red, green, blue]) =>
    0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
  /** @type {(element: Element | null) => number[]} */
  const backgroundOf = (element) => {
    if (!element) return [255, 255, 255];
    const [red, green, blue, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
    if (alpha === 1) return [red, green, blue];
    return backgroundOf(element.parentElement).map((below, at) => below + alpha * ([red, green, blue][at] - below));
  };
  return [...document.querySelectorAll("body *")].flatMap((element) => {
    const text = [...element.childNodes]
      .map((node) => (node instanceof Text ? node.data : ""))
      .join("")
      .trim();
    if (!text || !element.checkVisibility() || element.closest("svg, :disabled, #bar, #announcer")) return [];
    const both = [channels(getComputedStyle(element).color), backgroundOf(element)].map(
      (each) => luminance(each) + 0.05,
    );
    const contrast = Math.max(...both) / Math.min(...both);
    return contrast < 4.5 ? `${text}: ${contrast.toFixed(2)}` : [];
  });
}

/**
 * Runs in the page. Gives the selectors whose elements are not whole on the screen, or are covered.
 * @param {string[]} selectors
 */
function outOfView(selectors) {
  const isInView = (/** @type {Element} */ element) => {
    const { left, top, right, bottom, height } = element.getBoundingClientRect();
    const isUncovered = element.contains(document.elementFromPoint((left + right) / 2, bottom - 3));
    return (
      height >= 16 && left >= 0 && top >= 0 && right <= innerWidth + 0.5 && bottom <= innerHeight + 0.5 && isUncovered
    );
  };
  return selectors.filter((selector) => {
    const elements = [...document.querySelectorAll(selector)];
    return !elements.length || !elements.every(isInView);
  });
}

const MODE = ["#board", "#mode", "#actions button"];

for (const [name, device] of Object.entries({ phone: PHONE, landscape: LANDSCAPE, laptop: LAPTOP, desktop: DESKTOP })) {
  /** @type {(tab: Tab, screen: string, inView?: string[]) => Promise<void>} */
  const check = async (tab, screen, inView = []) => {
    await tab.page.evaluate(() => scrollTo(0, 0));
    assert.deepEqual(await tab.page.evaluate(outOfView, inView), [], `out of view in ${screen}`);
    for (const theme of ["dark", "light"]) {
      await tab.page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
      assert.deepEqual(await tab.page.evaluate(faintTexts), [], `faint in ${screen}, ${theme}`);
      await tab.checkLayout(`${name}-${screen}-${theme}`);
    }
  };
  /** @type {(tab: Tab, entry: string, selector?: string) => Promise<void>} */
  const checkDialog = async (tab, entry, selector = "dialog") => {
    await tab.menu(entry);
    await tab.waitFor(selector);
    await check(tab, entry.toLowerCase().replaceAll(" ", "-"), ["dialog"]);
    await tab.press("Close");
  };

  browserTest(`every screen on a ${name}`, device, async (tab) => {
    await tab.startStudy(writeTemporary("annotated.sgf", ANNOTATED), "--database", writeTemporary("club.sgf", CLUB));
    await tab.waitFor(".move.blunder");
    await tab.keys("Home ArrowRight ArrowRight ArrowRight");
    await tab.waitFor(".annotation.arrow");
    await tab.waitFor(".line .later");
    const isWide = device === LAPTOP || device === DESKTOP;
    await check(tab, "study", [
      "#board",
      "#play",
      "#steps .step:not(.roomy, #next-error)",
      ...(isWide ? ["#moves", "#comment"] : []),
    ]);
    await tab.keys("Home ArrowRight");
    for (const [title, selector] of Object.entries({ Explorer: ".played", Book: "#panel .row", Review: ".summary" })) {
      await tab.press(title);
      await tab.waitFor(selector);
      await check(tab, title.toLowerCase());
    }
    await tab.press("Engine");
    await tab.keys("End ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft");
    await tab.waitFor(".label.proved");
    await check(tab, "endgame");
    await tab.press("Menu");
    await check(tab, "menu", ["dialog button"]);
    await tab.press("Close");
    await checkDialog(tab, "Games", ".entry");
    for (const entry of ["New", "Open", "Save", "Settings", "Play from here", "Practice"])
      await checkDialog(tab, entry);

    await tab.menu("Practice");
    await tab.press("Find mistakes");
    await tab.waitFor(".answer.asked");
    await check(tab, "puzzle", MODE);
    await tab.click(/played (\w+) here/.exec(await tab.page.innerText(".answer"))?.[1] ?? "");
    await tab.waitFor(".ring.reply");
    await check(tab, "wrong", MODE);
    await tab.press("Stop");
    await tab.count("#mode .answer", 0);

    await tab.press("Play");
    await tab.waitFor(".status", "Your move");
    await tab.click("f5");
    await tab.discs(3, 3);
    await tab.press("Hint");
    await tab.waitFor(".hinted");
    await check(tab, "game", [...MODE, ".players"]);
    await tab.press("Resign");
    await tab.press("Resign");
    await tab.waitFor(".result");
    await check(tab, "result", MODE);
    await tab.press("Change");
    await tab.choose({ Size: "20" });
    await tab.press("Start");
    await tab.count(".discs circle", 400);
    await check(tab, "game-20", [...MODE, ".players"]);
    await tab.press("Zoom");
    await tab.waitFor(".board.zoomed");
    await check(tab, "zoomed", MODE);

    await tab.paste(FOUR);
    await tab.waitFor(".connect6 .label.best");
    await check(tab, "connect6", ["#board"]);
    await tab.menu("Edit the position");
    await tab.waitFor("#mode .choice");
    await check(tab, "editor", MODE);
  });
}
