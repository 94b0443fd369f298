"use strict";
const byId = (id) => document.getElementById(id);
const rows = [...byId("moves").tBodies[0].rows];
const last = rows.length - 1;
const size = Math.sqrt(rows[0].dataset.cells.length);
const stones = document.querySelector("#board .stones");
const marks = document.querySelector("#board .marks");
const finalLine = document.querySelector("#board .six");
const cell = Number(stones.dataset.cell);
let current = 0;

function circle(index, share, attributes) {
  const shape = document.createElementNS(stones.namespaceURI, "circle");
  const place = { cx: ((index % size) + 0.5) * cell, cy: (Math.floor(index / size) + 0.5) * cell, r: share * cell };
  for (const [name, value] of Object.entries({ ...place, ...attributes })) shape.setAttribute(name, value);
  return shape;
}

function drawBoard({ cells, played, best }) {
  const fills = { X: "url(#flipsix-black)", O: "url(#flipsix-white)" };
  const indexes = (list) => list.split(" ").filter(Boolean).map(Number);
  stones.replaceChildren(...[...cells].flatMap((letter, index) => (letter in fills ? circle(index, 0.44, { fill: fills[letter] }) : [])));
  marks.replaceChildren(
    ...indexes(played).map((index) => circle(index, 0.12, { fill: "#e5372f" })),
    ...indexes(best).map((index) => circle(index, 0.32, { fill: "#2f8cff", "fill-opacity": 0.45, stroke: "#4aa3ff", "stroke-width": 3 })),
  );
  finalLine?.setAttribute("visibility", current === last ? "visible" : "hidden");
}

// Scrolls the list alone: scrollIntoView would move the board off a small screen.
function reveal(row) {
  const list = byId("list");
  const lowest = row.offsetTop - 3 * row.offsetHeight;
  const highest = row.offsetTop + 3 * row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(lowest, Math.max(highest, list.scrollTop));
}

function show(number) {
  rows[current].removeAttribute("aria-current");
  current = Math.max(0, Math.min(last, number));
  const row = rows[current];
  row.setAttribute("aria-current", "step");
  drawBoard(row.dataset);
  byId("counter").textContent = `${current} / ${last}`;
  byId("text").textContent = row.dataset.text;
  byId("more").textContent = row.dataset.more;
  byId("cursor").setAttribute("transform", `translate(${(byId("plot").width.baseVal.value * current) / last})`);
  reveal(row);
}

const errors = rows.flatMap((row, number) => (row.className ? number : []));
const targets = new Map(Object.entries({
  ArrowLeft: () => current - 1,
  ArrowRight: () => current + 1,
  Home: () => 0,
  End: () => last,
  n: () => errors.find((number) => number > current) ?? current,
  p: () => errors.findLast((number) => number < current) ?? current,
}));

addEventListener("keydown", (event) => {
  const target = targets.get(event.key) ?? targets.get(event.key.toLowerCase());
  if (target && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(target());
  }
});
for (const button of document.querySelectorAll("button")) button.onclick = () => show(targets.get(button.dataset.key)());
rows.forEach((row, number) => (row.onclick = () => show(number)));
byId("graph").onclick = (event) => {
  const plot = byId("plot").getBoundingClientRect();
  show(Math.round(((event.clientX - plot.left) / plot.width) * last));
};
const showLinked = () => show(parseInt(location.hash.slice(1), 10) || 0);
addEventListener("hashchange", showLinked);
showLinked();
