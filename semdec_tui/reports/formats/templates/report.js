// The page works without this. It adds Escape, the return of the focus, and the filters' count.
"use strict";
const viewer = document.querySelector("#viewer");
const isOpen = () => viewer.querySelector(":scope > :target") !== null;
let opener = null; // the count that was last opened

function update() {
  const open = isOpen();
  const wasOpen = document.querySelector("main").inert;
  for (const behind of document.querySelectorAll("body > :is(header, nav, main)")) behind.inert = open;
  if (open) {
    viewer.scrollTop = 0;
    viewer.querySelector(":target").focus();
  } else if (wasOpen) {
    opener?.focus({ preventScroll: true });
  }
}

function countShown() {
  const all = [...viewer.querySelectorAll("article.first")];
  const shown = all.filter((article) => getComputedStyle(article).display !== "none").length;
  document.querySelector("#passed").textContent = shown === all.length ? "All" : `${shown.toLocaleString("en")} of`;
}

addEventListener("click", ({ target }) => (opener = target.closest("main a") ?? opener));
addEventListener("keydown", ({ key }) => key === "Escape" && isOpen() && (location.hash = "closed"));
addEventListener("change", countShown);
for (const event of ["hashchange", "pageshow"]) {
  addEventListener(event, () => {
    update();
    if (location.hash === "#all") countShown(); // a browser keeps the ticks over a reload
  });
}
