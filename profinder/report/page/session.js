// Keeps the address, the page's edits and the browser's history in step.
//
// Edits are stored, so every tab and every later visit has them. They also ride in the address, so that a link shows
// a colleague the same thing. A link only adds to the stored ones, and brings back none that was undone here.

import { Model } from "./model.js";
import { address, routeOf } from "./route.js";

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined; // Storage is off, a link was cut short, or the browser limits changes to its history.
  }
}

export const stored = (key) => attempt(() => localStorage.getItem(`profinder ${key}`)) ?? undefined;
export const store = (key, value) => attempt(() => localStorage.setItem(`profinder ${key}`, value));

export class Session {
  /** `show` is told whether the reader has come to a view anew, and not by going Back or changing a control. */
  constructor(corpus, key, show) {
    Object.assign(this, { corpus, key, show });
    this.undone = [];
    this.#load();
    addEventListener("popstate", () => this.arrive());
    addEventListener("storage", () => this.#load() && this.go(address(this.route), { replace: true }));
  }

  /** Takes up what other tabs have stored, and the edits of a link. Returns whether anything changed. */
  #load(linked = []) {
    const saved = attempt(() => JSON.parse(stored(this.key)));
    const known = saved?.edits ?? this.model?.edits ?? [];
    this.undone = saved?.undone ?? this.undone;
    const seen = new Set([...known, ...this.undone].map((edit) => JSON.stringify(edit)));
    const added = Array.isArray(linked) ? linked.filter((edit) => !seen.has(JSON.stringify(edit))) : [];
    if (JSON.stringify([...known, ...added]) === JSON.stringify(this.model?.edits)) return false;
    this.model = new Model(this.corpus, [...known, ...added]);
    if (added.length) this.#save();
    return true;
  }

  #save() {
    store(this.key, JSON.stringify({ edits: this.model.edits, undone: this.undone }));
  }

  arrive() {
    const isNew = !history.state?.isSeen;
    const focus = history.state?.focus;
    this.#load(attempt(() => JSON.parse(routeOf(location.hash).query.edits)));
    this.go(location.hash, { isNew, replace: true });
    if (focus)
      [...document.links].find((link) => link.getAttribute("href") === focus)?.focus({ preventScroll: true });
  }

  /** Notes the link that leads away, so that going Back puts the focus on it. */
  leaveBy(link) {
    attempt(() => history.replaceState({ isSeen: true, focus: link.getAttribute("href") }, ""));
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
