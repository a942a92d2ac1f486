"use strict";
const byId = (id) => document.getElementById(id);
const talk = JSON.parse(byId("talk").textContent);
const slide = byId("slide");
const opening = [...slide.childNodes];
const SPEEDS = [1, 4, 16, 64];
const LONGEST_WATCH = 45; // seconds; a longer answer starts sped up, and the button says so
let place = 0;
let speed = 1;
let frame = 0;

// Text only ever enters the page as text nodes.
function make(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  node.append(...children);
  return node;
}

function numbered(node, number) {
  node.style.setProperty("--place", number);
  return node;
}

const heading = (scene) => make("h2", "", `“${scene.words.map(([word]) => word).join(" ")}”`);

function words(scene, turning) {
  const pairs = scene.words.map(([word, glyph], number) =>
    make("span", "word", word, numbered(make("span", "glyph", glyph), number)));
  const lead = turning ? "By the table that comes with it, that is an addition:" : "The model reads:";
  const sum = numbered(make("p", "sum", scene.sum), pairs.length + 1);
  sum.ariaHidden = String(!turning);
  return [make("div", turning ? "turning" : "", make("p", "lead", lead), make("div", "words", ...pairs), sum)];
}

function card(answer, judged) {
  const reasoning = make("div", "reasoning");
  const pieces = answer.pieces.map(([, roles]) => make("span", roles));
  const text = make("div", "text", reasoning, ...pieces);
  text.tabIndex = 0;
  const node = make("section", "card", make("h3", "", answer.name, make("small", "", ` ${answer.asked}`)));
  if (judged) {
    node.classList.add("judged", answer.verdict ?? "none");
    const word = make("b", "", talk.verdicts[answer.verdict] ?? "No answer");
    node.append(make("p", "verdict", word, make("small", "", ` ${answer.verdict ?? ""}`), make("br", ""), answer.caption));
  }
  node.append(text);
  const length = answer.pieces.reduce((sum, [part]) => sum + part.length, 0);
  let shown = null;
  function showAt(seconds) {
    const tick = seconds >= answer.seconds ? "all" : answer.ticks.findLast(([at]) => at <= seconds);
    if (tick === shown) return;
    const [, thought, said] = tick === "all" ? [0, 1, 1] : tick ?? [0, 0, 0];
    shown = tick;
    reasoning.textContent = answer.reasoning.slice(0, Math.round(thought * answer.reasoning.length));
    let left = Math.round(said * length);
    answer.pieces.forEach(([part], number) => {
      pieces[number].textContent = part.slice(0, Math.max(0, left));
      left -= part.length;
    });
    const evidence = judged && text.querySelector(".evidence");
    text.scrollTop = evidence ? evidence.offsetTop - text.clientHeight / 2 : text.scrollHeight;
  }
  return { node, showAt };
}

function answers(scene, judged) {
  const cards = scene.answers.map((answer) => card(answer, judged));
  const longest = Math.max(...scene.answers.map((answer) => answer.seconds));
  let seconds = judged ? longest : 0;
  let before = null;
  function play(now) {
    seconds += ((now - (before ?? now)) / 1000) * speed;
    before = now;
    cards.forEach((each) => each.showAt(seconds));
    if (seconds < longest) frame = requestAnimationFrame(play);
  }
  setSpeed(SPEEDS.find((each) => longest / each <= LONGEST_WATCH) ?? SPEEDS.at(-1));
  byId("speed").hidden = judged;
  slide.ariaLive = judged ? "polite" : "off";
  frame = requestAnimationFrame(play);
  return [heading(scene), make("p", "lead", scene.sum), make("div", "cards", ...cards.map((each) => each.node))];
}

function percent(k, n) {
  const share = Math.round((100 * k) / n);
  return share === 0 && k ? "<1%" : share === 100 && k < n ? ">99%" : `${share}%`;
}

function row({ name, n, counts, unsure }) {
  const given = ["CRtC", "RtC", "NA", "RtS"].filter((verdict) => counts[verdict]);
  const parts = given.map((verdict) => {
    const part = make("i", verdict);
    part.style.flexGrow = counts[verdict];
    return part;
  });
  const shares = given.map((verdict) =>
    make("span", `share ${verdict}`, `${talk.verdicts[verdict]} ${percent(counts[verdict], n)}`, make("small", "", ` ${verdict}`)));
  const size = make("small", "", ` ${n} answer${n === 1 ? "" : "s"}${unsure ? `, ${unsure} unsure` : ""}`);
  return make("div", "row", name, size, make("div", "bar", ...parts), ...shares);
}

function probe({ name, words, note }) {
  const columns = words.map(([word, glyph, p, sureness, role]) => {
    const bar = make("i", "");
    bar.style.height = `${100 * p}%`;
    return make("span", `read ${role}`, make("span", "gauge", bar), make("b", "", word), make("span", "accent", glyph), make("small", "", sureness));
  });
  return make("section", "probe", make("h2", "", `How surely ${name} reads each word`), make("div", "reads", ...columns), make("p", "lead", note));
}

const steps = [{ draw: () => opening, about: "" }];
talk.scenes.forEach((scene, number) => {
  const about = [`${number + 1} of ${talk.scenes.length}`, scene.repeat, scene.level].filter(Boolean).join(" · ");
  const [full, asked] = [!(talk.brief && number), scene.answers.length];
  const legend = `After an arrow is what it would read instead. ${talk.aboutProbe}`;
  const draws = [
    full && (() => words(scene, false)),
    () => words(scene, true),
    asked && (() => answers(scene, false)),
    asked && (() => answers(scene, true)),
    scene.probes.length && (() => [...scene.probes.map(probe), make("p", "lead small", legend)]),
    full && asked && (() => [heading(scene), make("p", "lead", "Every repeat of this sentence:"), ...scene.rows.map(row)]),
  ];
  steps.push(...draws.filter(Boolean).map((draw) => ({ draw, about })));
});
if (talk.ending.length) steps.push({
  about: "The whole recording",
  draw: () => [
    make("h2", "", "Who worked the sum, and who was fooled?"),
    make("div", "cards", ...talk.ending.map((each) => make("section", "card", make("h3", "", each.name), ...each.rows.map(row)))),
  ],
});

function setSpeed(times) {
  speed = times;
  byId("speed").textContent = speed === 1 ? "Real time" : `${speed}× speed`;
}

function go(to) {
  place = Math.min(Math.max(to, 0), steps.length - 1);
  cancelAnimationFrame(frame);
  byId("speed").hidden = true;
  slide.replaceChildren(...steps[place].draw());
  slide.scrollTop = 0;
  byId("place").textContent = steps[place].about;
  byId("back").disabled = place === 0;
  byId("next").disabled = place === steps.length - 1;
}

byId("back").onclick = () => go(place - 1);
byId("next").onclick = () => go(place + 1);
byId("speed").onclick = () => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length]);
addEventListener("keydown", (event) => {
  const presses = event.target.tagName === "BUTTON" ? {} : { " ": 1, Enter: 1 };
  const move = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity, ...presses }[event.key];
  if (move && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    go(place + move);
  }
});
go(0);
