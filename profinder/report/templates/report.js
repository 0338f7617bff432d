"use strict";
// The document view. The user's text only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);
const { names, colours, given } = JSON.parse(byId("model").textContent);
const documents = JSON.parse(byId("texts").textContent);
const LISTED = 200;

const textOf = (piece) => (typeof piece === "string" ? piece : piece[0]);
const squeezed = (text) => text.replace(/\s+/g, " ");
const frameOf = (member) => member.split(".")[0];

for (const doc of documents) {
  doc.text = squeezed(doc.pieces.map(textOf).join(""));
  doc.searched = `${doc.id} ${doc.text}`.toLowerCase();
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function coloured(node, frame) {
  node.style.setProperty("--c", colours[frame]);
  return node;
}

const badge = (frame) => coloured(element("span", "id", frame), frame);

function highlight([text, member]) {
  const isEvent = member.includes(".E");
  const mark = coloured(element("mark", isEvent ? "trigger" : "", text), frameOf(member));
  mark.title = `${member} ${names[member]}\n${frameOf(member)} ${names[frameOf(member)]}`;
  if (!isEvent) mark.dataset.slot = given.includes(member) ? names[member] : member;
  return mark;
}

function paragraphs(doc) {
  const found = [element("p", "text")];
  for (const piece of doc.pieces) {
    if (typeof piece !== "string") {
      found.at(-1).append(highlight(piece));
      continue;
    }
    piece.split(/\n\s*\n/).forEach((part, at) => {
      if (at) found.push(element("p", "text"));
      found.at(-1).append(part);
    });
  }
  return found;
}

// The key to the highlights: each of a frame's slots, with what fills it here.
function key(doc, frame) {
  const fillers = new Map();
  for (const piece of doc.pieces) {
    if (typeof piece === "string" || !piece[1].startsWith(`${frame}.S`)) continue;
    fillers.set(piece[1], (fillers.get(piece[1]) ?? new Set()).add(squeezed(piece[0])));
  }
  const rows = [...fillers].map(([slot, texts]) =>
    element("tr", "", element("td", "", `${slot} ${names[slot]}`), element("td", "", [...texts].join("; "))),
  );
  return [element("h5", "", badge(frame), ` ${names[frame]}`), element("table", "", ...rows)];
}

function show(doc, button) {
  byId("hits").querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  byId("reader").replaceChildren(
    element("h3", "", doc.id),
    element("p", "metadata muted", doc.metadata.map((pair) => pair.join(": ")).join(" \u00b7 ")),
    ...paragraphs(doc),
    doc.cut ? element("p", "muted", "The document goes on. The tables cover all of it.") : "",
    ...doc.frames.flatMap((frame) => key(doc, frame)),
  );
  byId("reader").scrollTop = 0;
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const frame = byId("filter").value;
  const hits = documents.filter(
    (doc) => (!frame || doc.frames.includes(frame)) && words.every((word) => doc.searched.includes(word)),
  );
  if (frame) hits.sort((a, b) => a.frames.indexOf(frame) - b.frames.indexOf(frame));
  const buttons = hits.slice(0, LISTED).map((doc) => {
    const at = words.length ? Math.max(0, doc.text.toLowerCase().indexOf(words[0]) - 15) : 0;
    const heading = element("div", "", ...doc.frames.slice(0, 1).map(badge), element("b", "", ` ${doc.id}`));
    const button = element("button", "", heading, element("div", "muted", doc.text.slice(at, at + 80)));
    button.onclick = () => show(doc, button);
    return button;
  });
  const listed = hits.length > LISTED ? `; the first ${LISTED} are listed` : "";
  byId("count").textContent = `${hits.length.toLocaleString("en")} found${listed}`;
  byId("hits").replaceChildren(...buttons);
  if (hits.length) show(hits[0], buttons[0]);
  else byId("reader").replaceChildren(element("p", "muted", "No document matches."));
}

byId("search").oninput = byId("filter").onchange = search;
for (const link of document.querySelectorAll("[data-frame]")) {
  link.onclick = () => {
    byId("search").value = "";
    byId("filter").value = link.dataset.frame;
    search();
  };
}
search();
