// Unpacks what `packing.py` wrote.
//
// `clauses` and `args` are tables of columns. Their first `held` rows are those of the documents in the page.
// The others stand for the left-out documents: each has a `count`, and no place in any text.

import { unpackedTable } from "./table.js";

const TITLES = /^(title|headline|subject)$/i;

export async function unzipped(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export function unpacked(data) {
  const clauses = clausesOf(data);
  const args = argumentsOf(data, clauses);
  const documents = documentsOf(data, clauses, args);
  const [table, columns] = [unpackedTable(data.table, data.review.doubtful), data.documents.columns];
  const corpus = { ...data, ...membersOf(data.frames), clauses, args, documents, table, columns };
  corpus.byDocId = new Map(documents.map((doc) => [doc.id, doc]));
  corpus.leftOut = records(data.rest.documents).find((row) => row.frame < 0)?.count ?? 0;
  corpus.size = documents.length + corpus.leftOut;
  return corpus;
}

export function records(table) {
  const columns = Object.entries(table);
  return columns[0][1].map((_, at) => {
    const record = {};
    for (const [name, values] of columns) record[name] = values[at];
    return record;
  });
}

function membersOf(given) {
  const blank = {
    id: "BKG",
    name: "background",
    script: [],
    outline: [],
    events: [],
    slots: [],
  };
  const all = given.at(-1).id === "BKG" ? given : [...given, blank];
  const members = (list, type) =>
    all
      .flatMap((parent, frame) => parent[list].map((member) => ({ ...member, type, frame })))
      .map((member, at) => ({ ...member, at }));
  const frames = all.map((frame, at) => ({ ...frame, type: "frame", at, frame: at }));
  const [events, slots] = [members("events", "event"), members("slots", "slot")];
  const byId = new Map([...frames, ...events, ...slots].map((part) => [part.id, part]));
  return { frames, events, slots, byId, background: frames.length - 1 };
}

function running(steps) {
  let sum = 0;
  return Int32Array.from(steps).map((step) => {
    sum += step;
    return sum;
  });
}

function joined(held, rest) {
  const column = new Int32Array(held.length + rest.length);
  column.set(held);
  column.set(rest, held.length);
  return column;
}

function clausesOf({ clauses: packed, rest: { clauses: rest } }) {
  const held = packed.event.length;
  const sentenceStart = running(packed.sentence);
  const start = sentenceStart.map((offset, at) => offset + packed.start[at]);
  return {
    ...packed,
    held,
    document: running(packed.document),
    sentenceStart,
    sentenceEnd: running(packed.sentenceEnd),
    start,
    end: start.map((offset, at) => offset + packed.length[at]),
    event: joined(packed.event, rest.event),
    verb: joined(packed.verb, rest.verb),
    after: joined(new Int32Array(held), rest.after),
    count: joined(new Int32Array(held).fill(1), rest.count),
  };
}

function argumentsOf({ arguments: packed, rest: { arguments: rest } }, clauses) {
  const held = packed.slot.length;
  const clause = running(packed.clause);
  const headStart = clause.map((row, at) => clauses.start[row] + packed.head[at]);
  const headEnd = headStart.map((offset, at) => offset + packed.length[at]);
  const unit = joined(packed.unit, rest.unit);
  const number = new Float64Array(unit.length);
  for (let at = 0, next = 0; at < unit.length; at++) {
    if (unit[at] >= 0) number[at] = at < held ? packed.number[next++] : rest.number[at - held];
  }
  clauses.firstArgument = firsts(clause, clauses.held);
  const event = clause.map((row) => clauses.event[row]);
  return {
    ...packed,
    held,
    clause,
    headStart,
    headEnd,
    start: headStart.map((offset, at) => offset - packed.before[at]),
    end: headEnd.map((offset, at) => offset + packed.beyond[at]),
    event: joined(event, rest.event),
    slot: joined(packed.slot, rest.slot),
    filler: joined(packed.filler, rest.filler),
    happened: joined(packed.happened, rest.happened),
    unit,
    number,
    count: joined(new Int32Array(held).fill(1), rest.count),
  };
}

/** Where each owner's rows start, given each row's owner in order. One more closes the last. */
function firsts(owners, count) {
  const starts = new Int32Array(count + 1);
  for (const owner of owners) starts[owner + 1]++;
  return running(starts);
}

function documentsOf({ documents: { id, text, digest, columns, cells } }, clauses, args) {
  const firstClause = firsts(clauses.document, id.length);
  return id.map((docId, at) => {
    const metadata = cells[at].map(([column, value]) => [columns[column], value]);
    const title = metadata.find(
      ([name, value]) => TITLES.test(name) || text[at].startsWith(`${value}\n\n`),
    )?.[1];
    const [from, to] = [firstClause[at], firstClause[at + 1]];
    const unit = toCodeUnits(text[at]);
    if (unit !== same) {
      const move = (column, first, last) => column.set(column.subarray(first, last).map(unit), first);
      for (const name of ["start", "end", "sentenceStart", "sentenceEnd"]) move(clauses[name], from, to);
      for (const name of ["start", "end", "headStart", "headEnd"]) {
        move(args[name], clauses.firstArgument[from], clauses.firstArgument[to]);
      }
    }
    return { at, id: docId, text: text[at], digest: digest[at], metadata, title, from, to, unit };
  });
}

const same = (offset) => offset;

/** Python counts an emoji as one character, and JavaScript as two. */
function toCodeUnits(text) {
  if (!/[\ud800-\udbff]/.test(text)) return same;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}
