"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = one("main");
const contents = one("dialog");
const entries = all("a", contents);
const steps = all("main > section");
const streams = new Map(); // by step, so that each goes on from where it was left
const SPEEDS = [1, 4, 16, 64];
const LONGEST_WATCH = 45; // seconds; a longer stream starts sped up, and its button says so
const LONGEST_WAIT = 1; // seconds with no new text; the clock runs fast through a longer wait
let place = -1;
let chosenSpeed = history.state?.speed;

// A function that shows the first share of a block's text, keeping its styles.
function revealer(block) {
  const parts = all("pre > span", block);
  const texts = parts.map((part) => part.textContent);
  const length = texts.join("").length;
  return (share) => {
    let left = Math.round(share * length);
    block.hidden = !share;
    parts.forEach((part, number) => {
      const text = texts[number].slice(0, Math.max(0, left));
      if (part.textContent !== text) part.textContent = text;
      left -= texts[number].length;
    });
  };
}

function pane(card) {
  const ticks = JSON.parse(card.dataset.ticks);
  const end = Math.max(Number(card.dataset.seconds), ticks.at(-1)?.[0] ?? 0);
  const [text, status] = [one(".text", card), one(".verdict", card)];
  const [reasoning, answer] = [".reasoning", ".answer"].map((name) => one(name, card));
  const [think, say] = [reasoning, answer].map((block) => block && revealer(block));
  status.className = "status";
  if (reasoning) {
    text.prepend(reasoning);
    reasoning.open = true;
  }
  function showAt(seconds) {
    const done = seconds >= end;
    const [, thought, said] = done ? [0, 1, 1] : ticks.findLast(([at]) => at <= seconds) ?? [0, 0, 0];
    const following = text.scrollHeight - text.scrollTop - text.clientHeight < 4;
    think?.(thought);
    say(said);
    for (const mark of all(".ended", card)) mark.hidden = !(done || (said && mark.parentNode === reasoning));
    if (following) text.scrollTop = text.scrollHeight;
    const doing = done ? "Ended" : said ? "Answering" : thought ? "Reasoning" : "Waiting for the first word";
    status.textContent = `${doing} · ${Math.min(seconds, end).toFixed(1)} s`;
    status.classList.toggle("busy", !done);
  }
  return { showAt, moments: [...ticks.map(([at]) => at), end] };
}

// The answers as they arrived. They are copied from the next step, which holds them with their verdicts.
function stream(step) {
  step.append(...step.nextElementSibling.cloneNode(true).children, one("#controls").content.cloneNode(true));
  const panes = all(".card", step).map(pane);
  const moments = [0, ...panes.flatMap((each) => each.moments)].sort((a, b) => a - b);
  const end = moments.at(-1);
  const watch = moments.slice(1).reduce((sum, at, n) => sum + Math.min(at - moments[n], LONGEST_WAIT), 0);
  const speed = () => chosenSpeed ?? SPEEDS.find((each) => watch / each <= LONGEST_WATCH) ?? SPEEDS.at(-1);
  let [seconds, paused, before] = [0, false, null];

  function draw() {
    panes.forEach((each) => each.showAt(seconds));
    one("progress", step).value = end ? seconds / end : 1;
    one(".play", step).textContent = seconds >= end ? "Replay" : paused ? "Play" : "Pause";
    one(".speed", step).textContent = `Speed ${speed()}×`;
  }
  function advance(now) {
    if (step.hidden || paused || seconds >= end) return (before = null);
    const next = moments.findIndex((at) => at > seconds);
    const wait = moments[next] - moments[next - 1];
    const passed = Math.min(Math.max(now - before, 0) / 1000, 0.25); // a hidden tab gets no frames
    const hurried = Math.min(seconds + (passed * wait) / LONGEST_WAIT, moments[next]);
    seconds = Math.min(Math.max(seconds + passed * speed(), hurried), end);
    before = now;
    draw();
    requestAnimationFrame(advance);
  }
  function play() {
    draw();
    if (before === null) requestAnimationFrame(advance);
    before = performance.now();
  }
  one(".play", step).onclick = () => {
    [seconds, paused] = seconds >= end ? [0, false] : [seconds, !paused];
    play();
  };
  one(".speed", step).onclick = () => {
    chosenSpeed = SPEEDS[(SPEEDS.indexOf(speed()) + 1) % SPEEDS.length];
    history.replaceState({ speed: chosenSpeed }, "");
    draw();
  };
  return { play, finish: () => (seconds = end) };
}

// The address says which step is shown: #3-verdicts, or #3 for the third sentence's first step.
function show() {
  const address = location.hash.slice(1);
  const to = Math.max(0, steps.findIndex(({ id }) => id === address || id.startsWith(`${address}-`)));
  if (to === place) return;
  const [step, backwards] = [steps[to], to === place - 1];
  place = to;
  steps.forEach((each) => (each.hidden = each !== step));
  if (step.matches(".stream")) {
    if (!streams.has(step)) streams.set(step, stream(step));
    if (backwards) streams.get(step).finish();
    streams.get(step).play();
  } else {
    for (const text of all(".text", step)) {
      const evidence = one(".evidence", text);
      text.scrollTop = evidence ? evidence.offsetTop - text.clientHeight / 2 : text.scrollHeight;
    }
  }
  history.replaceState({ speed: chosenSpeed }, "");
  one("#place").textContent = step.dataset.about;
  // A button that is really disabled loses the focus.
  one("#back").setAttribute("aria-disabled", place === 0);
  one("#next").setAttribute("aria-disabled", place === steps.length - 1);
  main.scrollTop = 0;
  if (!document.activeElement.matches("#back, #next")) main.focus();
}

// Setting location.hash would take the focus from "Back", and a second Enter would go forward.
function goTo(address) {
  history.pushState({ speed: chosenSpeed }, "", address);
  show();
}

function move(by) {
  const step = steps[Math.min(Math.max(place + by, 0), steps.length - 1)];
  if (step !== steps[place]) goTo(`#${step.id}`);
}

function openContents() {
  const id = steps[place].id;
  contents.showModal();
  entries.find(({ hash }) => `#${id}` === hash || `#${id}`.startsWith(`${hash}-`))?.focus();
}

function jump(entry) {
  contents.close();
  goTo(entry.hash);
  main.focus(); // and not the button, where Space would open the contents again
}

function moveInContents(by) {
  const to = entries.indexOf(document.activeElement) + by;
  entries[Math.min(Math.max(to, 0), entries.length - 1)].focus();
}

const CONTENTS_KEYS = {
  ArrowDown: () => moveInContents(1),
  ArrowUp: () => moveInContents(-1),
  ArrowRight: () => moveInContents(1),
  ArrowLeft: () => moveInContents(-1),
  PageDown: () => moveInContents(1),
  PageUp: () => moveInContents(-1),
  Home: () => moveInContents(-Infinity),
  End: () => moveInContents(Infinity),
  " ": () => document.activeElement.click(),
  c: () => contents.close(),
};

const KEYS = {
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  PageDown: () => move(1),
  PageUp: () => move(-1),
  " ": () => move(1),
  Enter: () => move(1),
  Home: () => move(-Infinity),
  End: () => move(Infinity),
  c: openContents,
  p: () => one(".play", steps[place])?.click(),
  s: () => one(".speed", steps[place])?.click(),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const presses = target.matches("button, summary") && [" ", "Enter"].includes(key);
  const scrolls = target.matches(".text") && /^(Page|Home|End)/.test(key) && target.scrollHeight > target.clientHeight;
  const action = (contents.open ? CONTENTS_KEYS : KEYS)[key];
  if (!action || presses || scrolls || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", show);
one("#back").onclick = () => move(-1);
one("#next").onclick = () => move(1);
one("#contents").onclick = openContents;
contents.onclick = (event) => {
  const entry = event.target.closest("a");
  if (entry) {
    event.preventDefault();
    jump(entry);
  } else if (event.target === contents) {
    contents.close(); // a click outside it
  }
};
document.body.classList.add("playing");
show();
