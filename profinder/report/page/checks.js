// The cells that were checked on the page, and the file that takes them to `fill`.
//
// Each is stored on its own, under its text and its column. So two tabs can't overwrite each other's work, and
// the work outlives a new run.

import { store, stored } from "./storage.js";
import { cellOf, isTyped } from "./table.js";

const HEADER = ["doc_id", "row", "column", "value", "replaces", "text_digest", "selected"];
const [SELECTED, BLANK] = [HEADER.indexOf("selected"), "-"];

export class Checks {
  constructor(corpus) {
    const { table, byDocId, documents } = corpus;
    Object.assign(this, { corpus, isStored: true, unstored: new Map() });
    this.columns = table.columns.filter((column) => column.asks);
    /** The row of each held document's main incident, by its id. */
    this.rows = new Map(
      table.rows
        .filter((row) => table.incident[row] === 1 && byDocId.has(table.id[row]))
        .map((row) => [table.id[row], row]),
    );
    const copies = Map.groupBy(documents, (doc) => doc.digest);
    this.names = new Map(
      documents.map((doc) => [
        doc.id,
        copies.get(doc.digest).length > 1 ? `${doc.digest} ${doc.id}` : doc.digest,
      ]),
    );
  }

  canCheck(row, column) {
    return Boolean(column.asks) && this.rows.get(this.corpus.table.id[row]) === row;
  }

  #key(row, column) {
    return `cell ${this.names.get(this.corpus.table.id[row])} ${column.title}`;
  }

  /** The typed cell that a correction would replace, or "" for a guess. */
  #replaces(row, column) {
    return isTyped(this.corpus.table, column, row) ? cellOf(column, row) || BLANK : "";
  }

  /** { value, selected }, unless the run has taken it up, or the cell has been typed otherwise since. */
  get(row, column) {
    if (!this.canCheck(row, column)) return undefined;
    const key = this.#key(row, column);
    const check = JSON.parse((this.unstored.has(key) ? this.unstored.get(key) : stored(key)) ?? "null");
    const replaces = this.#replaces(row, column);
    const isLive =
      check && (!replaces || (replaces === check.replaces && check.value !== cellOf(column, row)));
    return isLive ? check : undefined;
  }

  /** An undefined `value` takes the check back. `selected` is whether its words were picked in the text. */
  set(row, column, value, selected = false) {
    const [key, replaces] = [this.#key(row, column), this.#replaces(row, column)];
    const item = value === undefined ? undefined : JSON.stringify({ value, selected, replaces });
    if (!store(key, item)) {
      this.isStored = false;
      this.unstored.set(key, item);
    }
    this.forget();
  }

  /** Drops what was worked out from the stored checks, as another tab may have changed them. */
  forget() {
    this.found = undefined;
  }

  valueOf(row, column) {
    return this.get(row, column)?.value ?? cellOf(column, row);
  }

  #isOwn(row, column) {
    return isTyped(this.corpus.table, column, row) || this.get(row, column) !== undefined;
  }

  /** Whether the user has turned the text down by a screen, so that this cell doesn't matter. */
  isMoot(row, column) {
    const isFailed = (screen) =>
      this.#isOwn(row, screen) &&
      ![...screen.asks.passes, "yes"].some(
        (yes) => yes.toLowerCase() === this.valueOf(row, screen).toLowerCase(),
      );
    return !column.asks.passes && this.columns.some((screen) => screen.asks.passes && isFailed(screen));
  }

  isDone(row, column) {
    return this.#isOwn(row, column) || this.isMoot(row, column);
  }

  /** [row, column, check] for each cell that no run has taken up. */
  get pending() {
    this.found ??= [...this.rows.values()].flatMap((row) =>
      this.columns.map((column) => [row, column, this.get(row, column)]).filter(([, , check]) => check),
    );
    return this.found;
  }

  /** The file's rows. It also has the corrections that this run was given, so that it can replace their file. */
  file() {
    const { table, review, byDocId } = this.corpus;
    const fresh = this.pending.map(([row, column, { value, selected }]) => {
      const [id, line] = [table.id[row], []];
      line.push(
        id,
        review.numbers?.[row],
        column.title,
        value,
        this.#replaces(row, column),
        byDocId.get(id).digest,
      );
      line[SELECTED] = selected ? column.asks.type : "";
      return line;
    });
    const lines = new Map([...review.corrections, ...fresh].map((line) => [`${line[0]}\n${line[2]}`, line]));
    // Brackets keep a spreadsheet from taking a digest for a formula or a number.
    return [
      HEADER,
      ...[...lines.values()].map((line) => [...line.slice(0, 5), `[${line[5]}]`, line[SELECTED] ?? ""]),
    ];
  }
}

/** The rows to go through, each with the columns to check in it: a Map from rows to columns. */
export function queue({ corpus, columns, rows }, name, chosen) {
  const { review } = corpus;
  if (name === "audit") return new Map(review.audit.map((row) => [row, chosen]));
  const found = new Map();
  for (const [row, place] of review[name]) {
    const column = columns.find((one) => one.place === place);
    if (chosen.includes(column) && rows.get(corpus.table.id[row]) === row)
      found.set(row, [...new Set([...(found.get(row) ?? []), column])]);
  }
  return found;
}
