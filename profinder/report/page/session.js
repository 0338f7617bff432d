// Keeps the address, the page's edits and the browser's history in step.
//
// Edits ride in the address, so a link shows a colleague the same thing. They are also stored for the next visit.
// Going Back changes the view, and takes no edit back.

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
    const edits = routeOf(location.hash).query.edits ?? stored(key);
    this.model = new Model(
      corpus,
      attempt(() => JSON.parse(edits)),
    );
    addEventListener("popstate", () => this.arrive());
  }

  arrive() {
    const { edits } = routeOf(location.hash).query;
    const isNew = !history.state?.isSeen;
    if (isNew && edits && edits !== JSON.stringify(this.model.edits)) {
      this.model = new Model(
        this.corpus,
        attempt(() => JSON.parse(edits)),
      );
    }
    this.go(location.hash, { isNew, replace: true });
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

  setEdits(edits) {
    this.model = new Model(this.corpus, edits);
    store(this.key, JSON.stringify(this.model.edits));
    this.go(address(this.route), { replace: true });
  }

  edit(edit) {
    this.setEdits([...this.model.edits, edit]);
  }
}
