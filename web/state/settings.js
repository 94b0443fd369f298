// The user's settings. Loading or saving them also applies the colour theme.

import { readJson, writeJson } from "./store.js";

const SETTINGS_KEY = "flipsix.settings";
const DEFAULTS = { scores: true, review: true, seconds: 10, theme: "auto", tab: "engine", level: "3", player: "" };

/** @returns {typeof DEFAULTS} */
export function loadSettings() {
  const settings = { ...DEFAULTS, ...readJson("localStorage", SETTINGS_KEY) };
  document.documentElement.dataset.theme = settings.theme;
  return settings;
}

/** @param {typeof DEFAULTS} settings */
export function saveSettings(settings) {
  document.documentElement.dataset.theme = settings.theme;
  writeJson("localStorage", SETTINGS_KEY, settings);
}
