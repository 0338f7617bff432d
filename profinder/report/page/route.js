// A view and all its state are in the address: #VIEW[=SUBJECT][&KEY=VALUE...], as in #F3 or #document=17&search=roof.

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // A percent sign that somebody typed.
  }
}

export function routeOf(hash) {
  const pairs = hash
    .replace(/^#/, "")
    .split("&")
    .filter(Boolean)
    .map((pair) => /^([^=]*)=?(.*)$/s.exec(pair).slice(1).map(decoded));
  const [view, subject] = pairs[0] ?? ["table", ""];
  const query = Object.fromEntries(pairs.slice(1));
  return view === "search"
    ? { view: "documents", query: { ...query, search: subject } }
    : { view, subject, query };
}

/** Keys that are undefined are left out. */
export function address({ view, subject, query = {} }) {
  const encoded = (part) => encodeURIComponent(String(part).toWellFormed());
  const isSearch = view === "documents" && query.search;
  const first = isSearch
    ? `search=${encoded(query.search)}`
    : encoded(view) + (subject ? `=${encoded(subject)}` : "");
  const others = Object.entries(query).filter(
    ([key, value]) => value !== undefined && !(isSearch && key === "search"),
  );
  return `#${[first, ...others.map((pair) => pair.map(encoded).join("="))].join("&")}`;
}

export const link = (view, query, subject) => address({ view, subject, query });

/** The same view with some keys changed, from its first page. */
export const changed = (route, query) =>
  address({ ...route, query: { ...route.query, page: undefined, here: undefined, ...query } });
