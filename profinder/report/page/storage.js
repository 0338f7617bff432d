// What the browser keeps between visits, and for all its tabs.

export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined; // Storage is off, a link was cut short, or the browser limits changes to its history.
  }
}

export const stored = (key) => attempt(() => localStorage.getItem(`profinder ${key}`)) ?? undefined;

/** An undefined value removes the key. Returns whether the browser has kept it. */
export const store = (key, value) =>
  attempt(() => {
    if (value === undefined) localStorage.removeItem(`profinder ${key}`);
    else localStorage.setItem(`profinder ${key}`, value);
    return true;
  }) ?? false;
