// The rows that an address asks for. Each gives the held `rows`, and the `count` in the whole corpus.

import { records } from "./corpus.js";
import { total } from "./model.js";
import { parsed, searchable } from "./search.js";

export const RARER = "(rarer fillers)";
export const fillerOf = ({ args, words }, row) => words.filler[args.filler[row]] ?? RARER;

/** How a clause's event is in doubt, or "". */
export function doubtOf({ clauses, words }, clause) {
  const modality = words.modality[clauses.modality[clause]];
  return [clauses.negated[clause] ? "negated" : "", modality === "asserted" ? "" : modality]
    .filter(Boolean)
    .join(", ");
}

function narrowed(table, rows, tests, query) {
  const asked = Object.keys(tests).filter((key) => key in query);
  const found = rows.filter((row) => asked.every((key) => tests[key](row)));
  return { rows: found.filter((row) => row < table.held).sort((a, b) => a - b), count: total(table, found) };
}

/** The frame, or else all but the background. */
const framesFor = (model, id) => (id ? [model.find(id) ?? []].flat() : model.content);

export function selectArguments(model, query) {
  const { corpus } = model;
  const { args, words } = corpus;
  const event = model.find(query.event);
  const slots = query.slot
    ? [model.find(query.slot) ?? []].flat()
    : framesFor(model, query.frame).flatMap((part) => part.slots ?? []);
  const tests = {
    event: (row) => args.event[row] === event?.at,
    filler: (row) => fillerOf(corpus, row) === query.filler,
    unit: (row) => words.unit[args.unit[row]] === query.unit,
    from: (row) => args.number[row] >= Number(query.from),
    below: (row) => args.number[row] < Number(query.below),
  };
  const rows = slots.flatMap((slot) => (slot.type === "slot" ? slot.rows : []));
  return narrowed(args, rows, tests, query);
}

export function selectClauses(model, query) {
  const { clauses, words } = model.corpus;
  const after = model.find(query.after);
  const verb = words.verb.indexOf(query.verb);
  const events = query.frame ? (model.find(query.frame)?.events ?? []) : model.events;
  const rows = events.flatMap((event) => (!query.event || event.id === query.event ? event.rows : []));
  const tests = { verb: (row) => clauses.verb[row] === verb, after: (row) => model.after[row] === after?.at };
  return narrowed(clauses, rows, tests, query);
}

export function selectDocuments(model, query) {
  const { corpus } = model;
  const frame = model.find(query.frame);
  const [first, then] = [query.first, query.then].map((id) => model.find(id));
  let rows = query.first ? inOrder(model, first, then) : corpus.documents;
  if (query.frame) rows = rows.filter((doc) => model.framesOf[doc.at].includes(frame?.at));
  for (const [facet, value] of valuesIn(corpus, query))
    rows = rows.filter((doc) => doc.facets[facet] === value);
  const search = searchOf(corpus, query.search);
  if (search) {
    const found = search.among(searchable(corpus));
    rows = rows.filter((doc) => found[doc.at] > 0).sort((a, b) => found[b.at] - found[a.at]);
  }
  const rest = leftOutOf(model, query);
  return { rows, count: rest === undefined ? undefined : rows.length + rest };
}

/** The left-out documents that a query would find. They were counted by frame or kind and one column, and no further. */
export function leftOutOf(model, query) {
  const { corpus } = model;
  const [values, frame] = [valuesIn(corpus, query), model.find(query.frame)];
  if (!corpus.leftOut || (query.frame && !frame)) return 0;
  if (query.search?.trim()) return undefined;
  if (values.length === 2 && query.kind && !frame && !query.first)
    return model.leftOutOfKind(values[0][1], ...values[1]);
  if (values.length > 1) return undefined;
  if (!query.first) return model.leftOut(frame, ...(values[0] ?? []));
  const [first, then] = [query.first, query.then].map((id) => model.find(id));
  if (frame || values.length || !areNeighbours(corpus, query.first, query.then)) return undefined;
  return (
    records(corpus.rest.orders).find((order) => order.first === first.at && order.then === then.at)?.count ??
    0
  );
}

function areNeighbours(corpus, first, then) {
  const { script, outline } = corpus.frames[corpus.byId.get(first)?.frame ?? corpus.background];
  return [script, outline].some(
    (ids) =>
      ids.includes(first) && ids.includes(then) && Math.abs(ids.indexOf(first) - ids.indexOf(then)) === 1,
  );
}

const valuesIn = (corpus, query) =>
  corpus.facets.flatMap(({ key, labels }, facet) =>
    key in query ? [[facet, labels.indexOf(query[key])]] : [],
  );

/** The documents that first mention one event before another. */
function inOrder(model, first, then) {
  const { clauses, documents } = model.corpus;
  const mentions = (event) => {
    const rows = event?.type === "event" ? event.rows.filter((row) => row < clauses.held) : [];
    return new Map(rows.reverse().map((row) => [clauses.document[row], row]));
  };
  const [early, late] = [mentions(first), mentions(then)];
  return documents.filter((doc) => early.get(doc.at) < late.get(doc.at));
}

export function searchOf(corpus, words) {
  corpus.nouns ??= new Set(corpus.words.filler);
  if (corpus.lastSearch?.words !== words)
    corpus.lastSearch = { words, search: parsed(words ?? "", corpus.nouns) };
  return corpus.lastSearch?.search;
}
