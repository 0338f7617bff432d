import { unpacked, unzipped } from "./corpus.js";
import { searchable } from "./search.js";
import { Session } from "./session.js";
import { render } from "./vendor/preact.js";
import { html } from "./views/parts.js";
import { Shell } from "./views/shell.js";

const SHORTCUTS = { "/": "#search", j: "a[rel=next]", k: "a[rel=prev]", t: ".to-rows" };

const packed = document.getElementById("data").textContent;
const corpus = unpacked(await unzipped(packed));
const root = document.getElementById("app");

// The file's end is its checksum, so edits are stored for this report and no other.
const session = new Session(corpus, `edits ${packed.slice(-16)}`, (isNewView) => {
  render(html`<${Shell} session=${session} />`, root);
  const heading = root.querySelector("h1");
  document.title = `${heading.textContent} \u00b7 ProFinder`;
  if (isNewView) {
    scrollTo(0, 0);
    (root.querySelector(".current input") ?? heading).focus({ preventScroll: true });
  }
  // A control that has gone would leave the keyboard at the top of the page.
  if (document.activeElement === document.body) heading.focus({ preventScroll: true });
  if (isNewView)
    root.querySelector("mark.chosen, article mark.match, tr.here")?.scrollIntoView({ block: "nearest" });
});

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.key in SHORTCUTS && root.querySelector(SHORTCUTS[event.key]);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.select();
  else target.click();
});

root.addEventListener(
  "click",
  ({ target }) => target.closest("a[href]") && session.leaveBy(target.closest("a")),
);

root.replaceChildren();
session.arrive();
setTimeout(() => searchable(corpus), 100);
