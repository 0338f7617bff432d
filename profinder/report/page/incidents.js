// A frame's incidents as a table of text, under the page's edits, filtered and sorted.

import { folded } from "./search.js";

const AFTER = ["date", "place", "events"];
const LONGEST_EVIDENCE = 1500;
const collator = new Intl.Collator("en", { numeric: true });

/** The columns of `incidents/F1.csv`. The first `nFixed` are ProFinder's, and the others the user's. */
export function incidentTable(model, frame) {
  const { corpus } = model;
  const titles = new Map(
    frame.parts.map((part) => [part.at, part.columns.map((column) => titleOf(model, frame, column))]),
  );
  const slots = [...new Set([...titles.values()].flat())].filter(Boolean);
  const fixed = ["doc_id", "incident", ...slots, ...AFTER, "evidence"];
  const header = [
    ...fixed,
    ...corpus.columns.map((name) => (fixed.includes(name) ? `metadata.${name}` : name)),
  ];
  const rows = frame.incidents.map((row) => {
    const document = corpus.documents[corpus.incidents.document[row]];
    const [number, ...cells] = corpus.incidents.cells[row];
    const theirs = titles.get(corpus.incidents.frame[row]);
    const filled = slots.map((title) => cells.filter((cell, at) => cell && theirs[at] === title).join("; "));
    const metadata = new Map(document.metadata);
    const evidence = evidenceOf(corpus, document, corpus.incidents.sentences[row]);
    const others = corpus.columns.map((name) => metadata.get(name) ?? "");
    return [document.id, number, ...filled, ...cells.slice(-AFTER.length), evidence, ...others];
  });
  return { header, rows, nFixed: fixed.length };
}

/** Undefined if its slots were all dropped. */
function titleOf(model, frame, [title, ids]) {
  const slots = ids.map((id) => model.find(id)).filter(Boolean);
  const named = slots.find((slot) => model.state.names.has(slot.id));
  if (named)
    return ["doc_id", "incident", "evidence", ...AFTER].includes(named.name)
      ? `${named.name} (${frame.id})`
      : named.name;
  if (!slots.length || slots.some((slot) => ids.includes(slot.id))) return slots[0] && title;
  const home = frame.parts.flatMap((part) => part.columns).find(([, others]) => others.includes(slots[0].id));
  return home ? titleOf(model, frame, home) : slots[0].name;
}

function evidenceOf({ clauses }, document, starts) {
  const sentences = starts.map((start) => {
    const clause = document.from + clauses.sentenceStart.subarray(document.from, document.to).indexOf(start);
    return document.text.slice(start, clauses.sentenceEnd[clause]);
  });
  const text = sentences.join(" ").replace(/\s+/g, " ").trim();
  const characters = text.length > LONGEST_EVIDENCE ? [...text] : [];
  return characters.length > LONGEST_EVIDENCE
    ? `${characters.slice(0, LONGEST_EVIDENCE).join("")}\u2026`
    : text;
}

const numberIn = (cell) =>
  /^-?\d[\d.]*(e[+-]?\d+)?(\s|;|$)/.test(cell) ? Number.parseFloat(cell) : Number.NaN;

/** Numbers by their size and before words. Dates and words by their spelling. */
function compared(a, b) {
  const [first, second] = [numberIn(a), numberIn(b)];
  return Number.isNaN(first) - Number.isNaN(second) || first - second || collator.compare(a, b);
}

/** Empty cells come last either way. */
export function sorted(rows, column, isDescending) {
  const order = (a, b) => !a - !b || compared(a, b) * (isDescending ? -1 : 1);
  return column < 0 ? rows : rows.toSorted((a, b) => order(a[column], b[column]));
}

/** In one column, `*` asks for any value, and `>10` or `<2020-05` compares. Other words must all be there. */
export function filtered(rows, column, wanted) {
  const [, sign, bound] = /^\s*([<>]=?)\s*(\S.*?)\s*$/.exec(wanted) ?? [];
  if (column >= 0 && wanted.trim() === "*") return rows.filter((row) => row[column]);
  if (column >= 0 && sign) {
    const isDate = /^\d{4}-\d/.test(bound);
    const difference = (cell) => {
      if (!/^\d{4}-\d/.test(cell))
        return isDate ? Number.NaN : numberIn(cell) - numberIn(bound.replaceAll(",", ""));
      return /^\d{4}/.test(bound) ? collator.compare(cell.slice(0, bound.length), bound) : Number.NaN;
    };
    const signs = [sign[0] === "<" ? -1 : 1, ...(sign[1] ? [0] : [])];
    return rows.filter((row) => signs.includes(Math.sign(difference(row[column]))));
  }
  const words = folded(wanted).split(/\s+/).filter(Boolean);
  if (!words.length) return rows;
  return rows.filter((row) => {
    const text = folded(column < 0 ? row.join("\n") : row[column]);
    return words.every((word) => text.includes(word));
  });
}
