// The incident table: its cells' values, and the rows that an address's filters leave.
//
// A filter is `is.TITLE`, with a line for each value or range that it allows. `and.TITLE` narrows it further.
// `status.TITLE` tells guesses from the rest.

import { bins, MONTH, rangeLabel } from "./bins.js";
import { spaced } from "./wording.js";

export const EMPTY = "(empty)";
export const UNREAD = "(other)";
const collator = new Intl.Collator("en", { numeric: true });

export const filterKey = (column) => `is.${column.title}`;
export const narrowerKey = (column) => `and.${column.title}`;
export const statusKey = (column) => `status.${column.title}`;
export const cellOf = (column, row) => column.values[column.codes[row]];
export const isTyped = (table, column, row) => table.typed[row].includes(column.place);
/** Guesses are marked only in a sheet that may have typed cells. */
export const isGuess = (table, column, row) => Boolean(column.quality) && !isTyped(table, column, row);
export const isDoubtful = (table, column, row) => table.doubtful.has(`${row} ${column.place}`);

export const STATUSES = {
  typed: isTyped,
  guessed: (table, column, row) => !isTyped(table, column, row) && cellOf(column, row) !== "",
  "left empty": (table, column, row) => !isTyped(table, column, row) && cellOf(column, row) === "",
  doubtful: isDoubtful,
};

/** Adds each different cell's `parts`, which are the values that it counts under. */
export function unpackedTable(packed, doubtful = []) {
  const columns = packed.columns.map((column) => ({
    ...column,
    parts: column.values.map((value) =>
      (column.separator ? value.split(column.separator) : [value]).map(spaced).filter(Boolean),
    ),
  }));
  return {
    ...packed,
    columns,
    rows: packed.id.map((_, row) => row),
    doubtful: new Set(doubtful.map((cell) => cell.join(" "))),
  };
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
  table.columns.some((column) => [filterKey, narrowerKey, statusKey].some((key) => key(column) in query));

/** The rows that pass the filters of every column but `except`. */
export function filtered(table, rows, query, except) {
  let kept = rows;
  for (const column of table.columns) {
    const status = query[statusKey(column)];
    for (const filter of [
      column === except ? undefined : query[filterKey(column)],
      query[narrowerKey(column)],
    ]) {
      if (filter === undefined) continue;
      const isAllowed = allowed(column, filter);
      kept = kept.filter((row) => isAllowed[column.codes[row]]);
    }
    if (Object.hasOwn(STATUSES, status)) kept = kept.filter((row) => STATUSES[status](table, column, row));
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

/** The columns to show at first: those of the rows' kind if they have one, and the fuller ones first. */
export function telling({ table, frames, kinds }, rows) {
  const [first] = table.columns;
  const isOneKind = rows.length > 0 && rows.every((row) => first.codes[row] === first.codes[rows[0]]);
  const kind = isOneKind && kinds.find(({ name }) => name === cellOf(first, rows[0]));
  const titles = kind && frames.find((frame) => frame.kinds?.includes(kind.id))?.columns;
  const tier = (column) => {
    const share = rows.filter((row) => cellOf(column, row)).length / rows.length;
    return column.asks ? [0.5, 0.25, 0.1].filter((least) => share < least).length : 4;
  };
  return table.columns
    .filter((column) => !column.is_own && (column.quality || column.values.some(Boolean)))
    .filter((column) => (titles && column.asks ? titles.includes(column.title) : column.is_main))
    .map((column) => [tier(column), column])
    .sort((a, b) => a[0] - b[0])
    .map(([, column]) => column);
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
