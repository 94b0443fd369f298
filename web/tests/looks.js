// Checks a screen in both themes: it fits, what matters is in view, and its text can be read.

/** @import { Tab } from "./browser.js" */
import assert from "node:assert/strict";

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

/** What a game, a puzzle or a drill must keep in view. */
export const MODE = ["#board", "#mode", "#actions button"];

/**
 * @param {Tab} tab
 * @param {string} screen Its name, for messages and screenshots.
 * @param {string[]} [inView]
 */
export async function checkScreen(tab, screen, inView = []) {
  await tab.page.evaluate(() => scrollTo(0, 0));
  assert.deepEqual(await tab.page.evaluate(outOfView, inView), [], `out of view in ${screen}`);
  for (const theme of ["dark", "light"]) {
    await tab.page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
    assert.deepEqual(await tab.page.evaluate(faintTexts), [], `faint in ${screen}, ${theme}`);
    await tab.checkLayout(`${screen}-${theme}`);
  }
}
