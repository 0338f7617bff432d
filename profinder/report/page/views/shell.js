// What is around every view, and which view an address means.

import { changed, link } from "../route.js";
import { store, stored } from "../storage.js";
import { useEffect, useRef, useState } from "../vendor/hooks.js";
import { number, several } from "../wording.js";
import { About } from "./about.js";
import { Check, ChecksBar } from "./check.js";
import { Crossing } from "./crossing.js";
import { DocumentView } from "./document.js";
import { Documents } from "./documents.js";
import { Edits, EditsBar } from "./editing.js";
import { EventView } from "./event.js";
import { Frames } from "./flow.js";
import { FrameView, KindView } from "./frame.js";
import { Incidents, IncidentView } from "./incident.js";
import { Learning } from "./learning.js";
import { html, Title } from "./parts.js";
import { RoleList, RoleView } from "./roles.js";
import { Clauses, Rows } from "./sentences.js";
import { SlotView } from "./slot.js";
import { TableView } from "./table.js";
import { Totals } from "./totals.js";

const VIEWS = new Map(
  Object.entries({
    table: TableView,
    cross: Crossing,
    check: Check,
    totals: Totals,
    incidents: Incidents,
    incident: IncidentView,
    kind: KindView,
    roles: RoleList,
    role: RoleView,
    frames: Frames,
    documents: Documents,
    document: DocumentView,
    rows: Rows,
    events: Clauses,
    edits: Edits,
    learning: Learning,
    about: About,
  }),
);
const MEMBERS = { frame: FrameView, event: EventView, slot: SlotView };
const TABS = {
  table: "Table",
  check: "Check",
  totals: "Totals",
  roles: "Roles",
  documents: "Documents",
  frames: "Frames",
  about: "Help",
};
const UNDER = {
  document: "documents",
  role: "roles",
  kind: "frames",
  cross: "table",
  incidents: "table",
  incident: "table",
};
const TYPING_PAUSE = 120;

export function Shell({ session }) {
  const { model, route, corpus } = session;
  const member = model.find(route.view.toUpperCase());
  const View = VIEWS.get(route.view) ?? MEMBERS[member?.type] ?? Missing;
  const tab = member ? "frames" : (UNDER[route.view] ?? route.view);
  const skip = (event) => {
    event.preventDefault();
    document.querySelector("h1").focus();
  };
  return html`
    <header>
      <a class="skip" href="#table" onClick=${skip}>Skip to the content</a>
      <b class="brand">ProFinder</b>
      <nav aria-label="Views">${Object.entries(TABS).map(
        ([view, text]) =>
          html`<a href=${link(view)} aria-current=${view === tab ? "page" : undefined}>${text}</a>`,
      )}</nav>
      <${SearchBox} session=${session} /><${Theme} />
    </header>
    <main>
      <${EditsBar} session=${session} /><${ChecksBar} session=${session} />
      <${View} key="${route.view} ${(View !== Check && route.subject) || ""}" session=${session} model=${model} route=${route} member=${member} />
    </main>
    <footer>${corpus.title}: ${several(corpus.size, "document")}${corpus.leftOut > 0 && `, of which this page holds ${number(corpus.documents.length)}`}.</footer>`;
}

function Missing({ model, route }) {
  const isDropped = model.corpus.byId.has(route.view.toUpperCase());
  return html`<${Title}>${isDropped ? `${route.view} was dropped` : "There is no such view"}<//>
    <p>${isDropped ? html`Your <a href="#edits">edits</a> dropped it.` : `This report has no \u201c${route.view}\u201d. The link may be for another report.`}
    ${" "}Go to the <a href="#table">table</a>.</p>`;
}

function SearchBox({ session }) {
  const [input, timer] = [useRef(), useRef()];
  const words = session.route.query.search ?? "";
  useEffect(() => {
    if (!timer.current) input.current.value = words;
  }, [session.route]);
  const search = () => {
    clearTimeout(timer.current);
    timer.current = undefined;
    const { route } = session;
    const query = { search: input.current.value || undefined };
    const isListed = ["documents", "table"].includes(route.view);
    session.go(isListed ? changed(route, query) : link("documents", query), {
      replace: isListed && "search" in route.query,
    });
  };
  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(search, TYPING_PAUSE);
  };
  const onSubmit = (event) => {
    event.preventDefault();
    search();
    document.querySelector("h1").focus();
  };
  return html`<form role="search" onSubmit=${onSubmit}>
    <input id="search" ref=${input} type="search" placeholder="Search the texts ( / )" aria-label="Search the texts" onInput=${onInput} />
  </form>`;
}

function Theme() {
  const [theme, setTheme] = useState(stored("theme"));
  document.documentElement.style.colorScheme = theme ?? "";
  const toggle = () => {
    const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    store("theme", isDark ? "light" : "dark");
    setTheme(isDark ? "light" : "dark");
  };
  return html`<button class="theme" onClick=${toggle} aria-label="Switch between light and dark">\u25d0</button>`;
}
