// The incident table: its cells' values, and the rows that an address's filters leave.
//
// A filter is `is.TITLE`, with a line for each value or range that it allows. `status.TITLE` tells guesses from the rest.

import { bins, MONTH, rangeLabel } from "./bins.js";
import { spaced } from "./wording.js";

export const EMPTY = "(empty)";
export const UNREAD = "(other)";
const collator = new Intl.Collator("en", { numeric: true });

export const filterKey = (column) => `is.${column.title}`;
export const statusKey = (column) => `status.${column.title}`;
export const cellOf = (column, row) => column.values[column.codes[row]];
export const isGuess = (table, column, row) => table.guessed[row].includes(column.place);

/** Adds each different cell's `parts`, which are the values that it counts under. */
export function unpackedTable(packed) {
  const columns = packed.columns.map((column) => ({
    ...column,
    parts: column.values.map((value) =>
      (column.separator ? value.split(column.separator) : [value]).map(spaced).filter(Boolean),
    ),
  }));
  return { ...packed, columns, rows: packed.id.map((_, row) => row) };
}

function rangeOf(text) {
  const [from, below] = text.split("~");
  return [from ? Number(from) : -Infinity, below ? Number(below) : Infinity];
}

/** For each different cell of a column, whether a filter allows it. */
function allowed(column, filter) {
  const wanted = filter.split("\n");
  const ranges = wanted.filter((one) => one.includes("~")).map(rangeOf);
  return column.parts.map((parts, at) => {
    if (!parts.length) return wanted.includes(EMPTY);
    if (!column.keys) return parts.some((part) => wanted.includes(part));
    if (!column.keys[at].length) return wanted.includes(UNREAD);
    return column.keys[at].some((key) => ranges.some(([from, below]) => key >= from && key < below));
  });
}

export const isFiltered = (table, query) =>
  table.columns.some((column) => filterKey(column) in query || statusKey(column) in query);

/** The rows that pass the filters of every column but `except`. */
export function filtered(table, rows, query, except) {
  let kept = rows;
  for (const column of table.columns) {
    const [filter, status] = [query[filterKey(column)], query[statusKey(column)]];
    if (filter !== undefined && column !== except) {
      const isAllowed = allowed(column, filter);
      kept = kept.filter((row) => isAllowed[column.codes[row]]);
    }
    if (status) kept = kept.filter((row) => isGuess(table, column, row) === (status === "guessed"));
  }
  return kept;
}

/** Numbers and dates by their size, words by their spelling, and empty cells last either way. */
export function sorted(column, rows, isDescending) {
  const { keys, values } = column;
  const tier = (at) => (values[at] ? Number(Boolean(keys) && !keys[at].length) : 2);
  const order = (a, b) => (keys?.[a][0] ?? 0) - (keys?.[b][0] ?? 0) || collator.compare(values[a], values[b]);
  const ranked = [...values.keys()].sort(
    (a, b) => tier(a) - tier(b) || order(a, b) * (isDescending ? -1 : 1),
  );
  const rank = new Map(ranked.map((at, place) => [at, place]));
  return rows.toSorted((a, b) => rank.get(column.codes[a]) - rank.get(column.codes[b]));
}

/** The rows by value, the commonest first, or by range in order: [{ label, filter, n }]. Empty cells come last. */
export function groups(column, rows) {
  const uses = new Int32Array(column.values.length);
  for (const row of rows) uses[column.codes[row]]++;
  column.bars ??= column.keys?.some((keys) => keys.length) ? bins(column.keys.flat(), unitOf(column)) : [];
  const found = new Map(column.bars.map(({ label, from, below }) => [`${from}~${below}`, { label, n: 0 }]));
  const barOf = (key) => [...found.keys()][column.bars.findIndex(({ below }) => key < below)];
  uses.forEach((n, at) => {
    if (!n) return;
    const ranges = column.keys?.[at].length ? column.keys[at].map(barOf) : [UNREAD];
    for (const filter of new Set(
      column.parts[at].length ? (column.keys ? ranges : column.parts[at]) : [EMPTY],
    )) {
      if (!found.has(filter)) found.set(filter, { label: filter, n: 0 });
      found.get(filter).n += n;
    }
  });
  const isRest = ({ filter }) => (filter === EMPTY ? 2 : Number(Boolean(column.keys) && filter === UNREAD));
  return [...found]
    .map(([filter, group]) => ({ ...group, filter }))
    .sort((a, b) => isRest(a) - isRest(b) || (column.keys ? 0 : b.n - a.n));
}

export const unitOf = (column) => (column.scale === "date" ? MONTH : "");
export const numbersOf = (column, rows) => rows.flatMap((row) => column.keys[column.codes[row]]);

export function filterLabel(column, filter) {
  const label = (one) =>
    column.keys && one.includes("~") ? rangeLabel(unitOf(column), ...rangeOf(one)) : one;
  return filter.split("\n").map(label).join(" or ");
}

/** The filter with a value added, or taken out if it has it. */
export function toggled(filter, value) {
  const values = filter?.split("\n") ?? [];
  const next = values.includes(value) ? values.filter((one) => one !== value) : [...values, value];
  return next.length ? next.join("\n") : undefined;
}
