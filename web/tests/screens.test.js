// Every screen, at each size and in both themes: it fits, what matters is in view, and its text can be read.

/** @import { Tab } from "./browser.js" */
import { DESKTOP, LANDSCAPE, LAPTOP, PHONE, browserTest, writeTemporary } from "./browser.js";
import { ANNOTATED, CLUB, FOUR } from "./games.js";
import { MODE, checkScreen } from "./looks.js";

for (const [name, device] of Object.entries({ phone: PHONE, landscape: LANDSCAPE, laptop: LAPTOP, desktop: DESKTOP })) {
  /** @type {(tab: Tab, screen: string, inView?: string[]) => Promise<void>} */
  const check = (tab, screen, inView) => checkScreen(tab, `${name}-${screen}`, inView);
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
