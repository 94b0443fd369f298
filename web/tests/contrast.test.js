// The contrast of text on the board, the graph and the evaluation bar, from their style sheets, as WCAG 2 defines it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const MIN_CONTRAST = 4.5;

/** @param {string} path */
const styleSheet = (path) => readFileSync(new URL(path, import.meta.url), "utf8").replace(/\/\*.*?\*\//gs, "");

/**
 * Red, green and blue from 0 to 1.
 * @param {string} hex
 * @param {number} behind The grey that shows through a translucent colour.
 */
function channels(hex, behind) {
  assert.match(hex, /^#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})$/);
  const digits = hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex;
  const [red, green, blue, alpha = 1] = (digits.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16) / 255);
  return [red, green, blue].map((value) => value * alpha + behind * (1 - alpha));
}

/** @param {number[]} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * A translucent fill counts as it looks on black or on white, whichever is worse.
 * @param {string} ink
 * @param {string} fill
 */
function contrast(ink, fill) {
  const ratios = [0, 1].map((behind) => {
    const [a, b] = [ink, fill].map((hex) => luminance(channels(hex, behind)) + 0.05);
    return Math.max(a / b, b / a);
  });
  return Math.min(...ratios);
}

test("contrast agrees with known ratios", () => {
  assert.equal(contrast("#000", "#fff").toFixed(2), "21.00");
  assert.equal(contrast("#767676", "#fff").toFixed(2), "4.54");
});

test("every ink of the board's style sheet is legible on its fill", () => {
  const rules = [...styleSheet("../board/board.css").matchAll(/([^{}]+)\{([^{}]*--(?:ink|fill):[^{}]*)\}/g)];
  assert.ok(rules.length > 0);
  for (const [, selector, body] of rules) {
    const [ink, fill] = ["ink", "fill"].map((name) => new RegExp(`--${name}: (.*?);`).exec(body)?.[1]);
    assert.ok(ink && fill, `${selector.trim()} must set both --ink and --fill`);
    assert.ok(contrast(ink, fill) >= MIN_CONTRAST, `${selector.trim()}: ${contrast(ink, fill)}`);
  }
});

test("the graph's text is legible on a card and on the page, in both themes", () => {
  const theme = styleSheet("../pages/theme.css");
  const shades = (/** @type {string} */ name) =>
    new RegExp(`--${name}: light-dark\\((.*?), (.*?)\\)`).exec(theme)?.slice(1) ?? assert.fail(`no --${name}`);
  for (const ink of ["text", "muted"]) {
    for (const fill of ["card", "page"]) {
      const ratios = shades(ink).map((shade, at) => contrast(shade, shades(fill)[at]));
      assert.ok(Math.min(...ratios) >= MIN_CONTRAST, `--${ink} on --${fill}: ${ratios}`);
    }
  }
});
