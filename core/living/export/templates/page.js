"use strict";

const SECONDS_BETWEEN_LOOKS = 2;
const MOST_HIGHLIGHTS = 2000;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const search = byId("search");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (item) => {
    // A row of the matrix is found by the words of its requirement too.
    const text = `${item.textContent} ${byId(item.dataset.about)?.textContent ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  for (const item of all(".item")) item.hidden = words.length > 0 && !matches(item);
  for (const fold of all(".fold")) fold.hidden = words.length > 0 && !fold.querySelector(".item:not([hidden])");
  for (const link of all("nav a")) link.classList.toggle("empty", byId(link.hash.slice(1)).hidden);
  const shown = all(".item:not([hidden])");
  const found = shown.filter((item) => !item.dataset.about).length;
  byId("found").value = words.length ? `${found} found` : "";
  byId("nothing").hidden = !words.length || shown.length > 0;
  document.body.classList.toggle("searching", words.length > 0);
  if (CSS.highlights) CSS.highlights.set("found", new Highlight(...places(words, shown)));
}

function places(words, items) {
  const ranges = [];
  for (const item of words.length ? items : []) {
    const texts = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && ranges.length < MOST_HIGHLIGHTS) {
      const node = texts.currentNode;
      const text = node.data.toLowerCase();
      for (const word of words) {
        for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
          const ends = { startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length };
          ranges.push(new StaticRange(ends));
        }
      }
    }
  }
  return ranges;
}

function clearSearch() {
  search.value = "";
  filter();
}

search.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearSearch();
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

// A link must arrive, even if the search has hidden where it leads.
addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
  if (target && byId(target)?.closest("[hidden]")) clearSearch();
});

// Pointing at a box in a diagram fades the arrows that are not its own.
addEventListener("pointerover", (event) => {
  const box = event.target.closest?.(".box");
  for (const faded of all(".faded")) faded.classList.remove("faded");
  for (const part of box ? all("[data-ends]", box.closest("svg")) : []) {
    part.classList.toggle("faded", !part.dataset.ends.split(" ").includes(box.dataset.alias));
  }
});

byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
});

function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const open of all("details[id][open]")) fresh.getElementById(open.id)?.setAttribute("open", "");
  const chosen = document.querySelector(".filters :checked")?.id;
  for (const part of ["main", "nav"]) document.querySelector(part).replaceWith(fresh.querySelector(part));
  if (byId(chosen)) byId(chosen).checked = true;
  document.title = fresh.title;
  filter();
}

async function follow(seen) {
  try {
    const response = await fetch("/", { cache: "no-store", headers: seen ? { "If-None-Match": seen } : {} });
    if (response.ok) show(await response.text());
    seen = response.headers.get("ETag") ?? seen;
    byId("pulse").textContent = "live, read-only";
  } catch {
    byId("pulse").textContent = "the hub has stopped; this is how things last stood";
  }
  setTimeout(follow, SECONDS_BETWEEN_LOOKS * 1000, seen);
}

if ("live" in document.body.dataset) setTimeout(follow, SECONDS_BETWEEN_LOOKS * 1000);
