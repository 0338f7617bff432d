// The rows that an address asks for. Each gives the held `rows`, and the `count` in the whole corpus.

import { records } from "./corpus.js";
import { ranked, total } from "./model.js";
import { parsed, searchable } from "./search.js";
import { filtered, isFiltered, sorted } from "./table.js";
import { role } from "./wording.js";

export const RARER = "(rarer fillers)";
export const fillerOf = ({ args, words }, row) => words.filler[args.filler[row]] ?? RARER;

/** How a clause's event is in doubt, or "". */
export function doubtOf({ clauses, words }, clause) {
  const modality = words.modality[clauses.modality[clause]];
  return [clauses.negated[clause] ? "negated" : "", modality === "asserted" ? "" : modality]
    .filter(Boolean)
    .join(", ");
}

export const roleOf = ({ args, words }, row) => role(words.relation[args.relation[row]]);

/** The clauses of each word that tells an event, in lower case. */
function formsOf(corpus) {
  const { clauses, documents } = corpus;
  corpus.forms ??= Map.groupBy(Array(clauses.held).keys(), (row) =>
    documents[clauses.document[row]].text.slice(clauses.start[row], clauses.end[row]).toLowerCase(),
  );
  return corpus.forms;
}

/** The verb that a word is most often a form of: "fall" for "fell", though a few trees are felled. */
export function verbOf(corpus, word) {
  const { clauses, words } = corpus;
  const [usual] = ranked(clauses, formsOf(corpus).get(word) ?? [], (row) => words.verb[clauses.verb[row]]);
  return usual?.[0] ?? (words.verb.includes(word) ? word : undefined);
}

/** Each verb's forms in the texts. "Fell" gets none, where it is mostly a form of "fall". */
function inflections(corpus) {
  const first = (word) => (verbOf(corpus, word) ?? word).split(" ")[0];
  const baseOf = (form) => (first(first(form)) === first(form) ? first(form) : form);
  corpus.inflections ??= Map.groupBy(
    [...formsOf(corpus).keys()].filter((form) => /^\p{L}+$/u.test(form)),
    baseOf,
  );
  return corpus.inflections;
}

/** `count` is undefined if the query has a key that the left-out documents were not counted by. */
function narrowed(table, rows, tests, query, isHeldOnly) {
  const asked = Object.keys(tests).filter((key) => query[key] !== undefined);
  const found = rows.filter(
    (row) => (row < table.held || !isHeldOnly) && asked.every((key) => tests[key](row)),
  );
  const held = found.filter((row) => row < table.held).sort((a, b) => a - b);
  return {
    rows: held,
    count: isHeldOnly && table.held < table.count.length ? undefined : total(table, found),
  };
}

/** A test of whether a clause is in a document that passes the table's filters, if the query has any. */
function inTable(model, query) {
  const { table, clauses } = model.corpus;
  const chosen = isFiltered(table, query) && new Set(selectDocuments(model, query).rows.map((doc) => doc.at));
  return chosen && ((clause) => chosen.has(clauses.document[clause]));
}

/** The frame, or else all but the background. */
const framesFor = (model, id) => (id ? [model.find(id) ?? []].flat() : model.content);

/** Those of a slot, of a frame or of all frames; or with a `verb` or a `role`, those in any slot or none. */
export function selectArguments(model, query) {
  const { corpus } = model;
  const { args, clauses, words } = corpus;
  const [event, verb, isInTable] = [
    model.find(query.event),
    words.verb.indexOf(query.verb),
    inTable(model, query),
  ];
  const isByWords = "verb" in query || "role" in query;
  const slots = query.slot
    ? [model.find(query.slot) ?? []].flat()
    : framesFor(model, query.frame).flatMap((part) => part.slots ?? []);
  const tests = {
    verb: (row) => clauses.verb[args.clause[row]] === verb,
    event: (row) => args.event[row] === event?.at,
    happened: (row) => Boolean(args.happened[row]) === (query.happened === "yes"),
    by: (row) => Boolean(clauses.byThing[args.clause[row]]) === (query.by === "things"),
    role: (row) => roleOf(corpus, row) === query.role,
    filler: (row) => fillerOf(corpus, row) === query.filler,
    unit: (row) => words.unit[args.unit[row]] === query.unit,
    from: (row) => args.number[row] >= Number(query.from),
    below: (row) => args.number[row] < Number(query.below),
  };
  let rows =
    isByWords && !query.slot
      ? [...args.slot.keys()].filter((row) => args.slot[row] >= 0)
      : slots.flatMap((slot) => (slot.type === "slot" ? slot.rows : []));
  if (isInTable) rows = rows.filter((row) => isInTable(args.clause[row]));
  return narrowed(args, rows, tests, query, isByWords || isInTable);
}

export function selectClauses(model, query) {
  const { corpus } = model;
  const { clauses, words } = corpus;
  const [after, verb, isInTable] = [
    model.find(query.after),
    words.verb.indexOf(query.verb),
    inTable(model, query),
  ];
  const events = query.frame ? (model.find(query.frame)?.events ?? []) : model.events;
  const rows = events.flatMap((event) => (!query.event || event.id === query.event ? event.rows : []));
  const tests = {
    verb: (row) => clauses.verb[row] === verb,
    after: (row) => model.after[row] === after?.at,
    happened: (row) => !doubtOf(corpus, row) === (query.happened === "yes"),
  };
  return narrowed(
    clauses,
    isInTable ? rows.filter(isInTable) : rows,
    tests,
    query,
    isInTable || query.happened,
  );
}

/** For each held document, how well it matches the search. Undefined if there is none. */
function scoresOf(corpus, query) {
  return searchOf(corpus, query.search)?.among(searchable(corpus), query.within === "text");
}

/** The table's rows, in order, that pass the search and the filters of every column but `except`. */
export function selectLines({ corpus }, query, except) {
  const { table, byDocId } = corpus;
  const scores = scoresOf(corpus, query);
  const found = scores ? table.rows.filter((row) => scores[byDocId.get(table.id[row])?.at] > 0) : table.rows;
  const [rows, column] = [
    filtered(table, found, query, except),
    table.columns.find(({ title }) => title === query.sort),
  ];
  return column ? sorted(column, rows, query.desc) : rows;
}

const idsAt = ({ clauses, documents }, rows) => rows.map((clause) => documents[clauses.document[clause]].id);

/** For each list from which a document can be opened, the document of each of its items. */
export const LISTS = {
  __proto__: null,
  table: (model, query) => selectLines(model, query).map((row) => model.corpus.table.id[row]),
  events: (model, query) => idsAt(model.corpus, selectClauses(model, query).rows),
  rows: (model, query) =>
    idsAt(
      model.corpus,
      selectArguments(model, query).rows.map((row) => model.corpus.args.clause[row]),
    ),
};

export function selectDocuments(model, { list, ...query }) {
  const { corpus } = model;
  if (list in LISTS)
    return { rows: [...new Set(LISTS[list](model, query))].flatMap((id) => corpus.byDocId.get(id) ?? []) };
  const frame = model.find(query.frame);
  const [first, then] = [query.first, query.then].map((id) => model.find(id));
  const isOfTable = isFiltered(corpus.table, query);
  const ids = isOfTable && [...new Set(selectLines(model, query).map((row) => corpus.table.id[row]))];
  let rows = ids ? ids.flatMap((id) => corpus.byDocId.get(id) ?? []) : corpus.documents;
  if (query.first) rows = rows.filter(isInOrder(model, first, then));
  if (query.frame) rows = rows.filter((doc) => model.framesOf[doc.at].includes(frame?.at));
  const scores = !isOfTable && scoresOf(corpus, query);
  if (scores) rows = rows.filter((doc) => scores[doc.at] > 0).sort((a, b) => scores[b.at] - scores[a.at]);
  const rest = isOfTable || scores || (query.first && query.frame) ? undefined : leftOutOf(model, query);
  return { rows, count: corpus.leftOut && rest === undefined ? undefined : rows.length + (rest ?? 0) };
}

/** The left-out documents that have a frame, or two events in an order. */
function leftOutOf(model, { frame, first, then }) {
  const { corpus } = model;
  if (!first)
    return frame
      ? model.find(frame)?.type === "frame"
        ? model.leftOut(model.find(frame))
        : 0
      : corpus.leftOut;
  corpus.orders ??= new Map(
    records(corpus.rest.orders).map((order) => [`${order.first} ${order.then}`, order.count]),
  );
  const [early, late] = [first, then].map((id) => corpus.byId.get(id));
  return early && early.frame === late?.frame
    ? (corpus.orders.get(`${early.at} ${late.at}`) ?? 0)
    : undefined;
}

/** A test of whether a document first mentions one event before another. */
function isInOrder(model, first, then) {
  const { clauses } = model.corpus;
  const mentions = (event) => {
    if (event?.type !== "event") return new Map();
    event.firsts ??= new Map(
      event.rows
        .filter((row) => row < clauses.held)
        .reverse()
        .map((row) => [clauses.document[row], row]),
    );
    return event.firsts;
  };
  const [early, late] = [mentions(first), mentions(then)];
  return (doc) => early.get(doc.at) < late.get(doc.at);
}

export function searchOf(corpus, words) {
  corpus.nouns ??= new Set(corpus.words.filler);
  if (corpus.lastSearch?.words !== words)
    corpus.lastSearch = { words, search: parsed(words ?? "", corpus.nouns, words && inflections(corpus)) };
  return corpus.lastSearch?.search;
}
