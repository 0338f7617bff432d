// Keeps the address, the page's edits and the browser's history in step.
//
// Edits are stored, so every tab and every later visit has them. They also ride in the address, so that a link shows
// a colleague the same thing. A link only adds to the stored ones, and brings back none that was undone here.

import { Checks } from "./checks.js";
import { Model } from "./model.js";
import { address, routeOf } from "./route.js";
import { attempt, store, stored } from "./storage.js";

/** Each edit with the number of like ones before it, so that renaming to A, B and A are three. */
function numbered(edits) {
  const uses = new Map();
  return edits.map((edit) => {
    const text = JSON.stringify(edit);
    uses.set(text, (uses.get(text) ?? 0) + 1);
    return `${uses.get(text)} ${text}`;
  });
}

export class Session {
  /** `show` is told whether the reader has come to a view anew, and not by going Back or changing a control. */
  constructor(corpus, key, show) {
    Object.assign(this, { corpus, key, show });
    this.undone = [];
    this.checks = new Checks(corpus);
    this.#load();
    addEventListener("popstate", () => this.arrive());
    addEventListener("storage", () => {
      this.checks.forget();
      this.#load();
      this.go(address(this.route), { replace: true });
    });
  }

  /** Takes up what other tabs have stored, and the edits of a link. */
  #load(linked = []) {
    const saved = attempt(() => JSON.parse(stored(this.key)));
    const known = saved?.edits ?? this.model?.edits ?? [];
    this.undone = saved?.undone ?? this.undone;
    const [seen, given] = [
      new Set(numbered([...known, ...this.undone])),
      Array.isArray(linked) ? linked : [],
    ];
    const keys = numbered(given);
    const added = given.filter((_, at) => !seen.has(keys[at]));
    if (JSON.stringify([...known, ...added]) === JSON.stringify(this.model?.edits)) return;
    this.model = new Model(this.corpus, [...known, ...added]);
    if (added.length) this.#save();
  }

  #save() {
    store(this.key, JSON.stringify({ edits: this.model.edits, undone: this.undone }));
  }

  arrive() {
    const isNew = !history.state?.isSeen;
    const { focus, scrolled } = history.state ?? {};
    this.#load(attempt(() => JSON.parse(routeOf(location.hash).query.edits)));
    this.go(location.hash, { isNew, replace: true });
    if (scrolled) document.querySelector(".scroll:has(.incidents)")?.scrollTo(...scrolled);
    if (focus)
      [...document.links].find((link) => link.getAttribute("href") === focus)?.focus({ preventScroll: true });
  }

  /** Notes the link that leads away, and the place in the table, for going Back. */
  leaveBy(link) {
    const table = document.querySelector(".scroll:has(.incidents)");
    const scrolled = table && [table.scrollLeft, table.scrollTop];
    attempt(() => history.replaceState({ isSeen: true, focus: link.getAttribute("href"), scrolled }, ""));
  }

  go(hash, { isNew = false, replace = false } = {}) {
    const [before, route] = [this.route, routeOf(hash)];
    delete route.query.edits;
    this.route = route;
    const edits = this.model.edits.length ? JSON.stringify(this.model.edits) : undefined;
    const whole = address({ ...route, query: { ...route.query, edits } });
    attempt(() => history[replace ? "replaceState" : "pushState"]({ isSeen: true }, "", whole));
    const isElsewhere = ["view", "subject"].some((key) => (before?.[key] ?? "") !== (route[key] ?? ""));
    this.show(isNew && (isElsewhere || before.query.page !== route.query.page));
  }

  edit(edit) {
    this.#change((edits) => [...edits, edit]);
  }

  /** Takes back so many of the latest edits. */
  undo(count) {
    this.#change((edits) => {
      this.undone.push(...edits.slice(-count));
      return edits.slice(0, -count);
    });
  }

  #change(changed) {
    this.#load();
    this.model = new Model(this.corpus, changed(this.model.edits));
    this.#save();
    this.go(address(this.route), { replace: true });
  }
}
