// The frames as the edits leave them, with the rows of each. Every count on the page is a sum over these.

import { records } from "./corpus.js";
import { applied } from "./edits.js";

export const total = (table, rows) => rows.reduce((sum, row) => sum + table.count[row], 0);

/** [key, count, rows] for each key of the rows, the commonest first. */
export function ranked(table, rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, [key, 0, []]);
    const group = groups.get(key);
    group[1] += table.count[row];
    group[2].push(row);
  }
  return [...groups.values()].sort((a, b) => b[1] - a[1]);
}

export class Model {
  constructor(corpus, edits) {
    const state = applied(corpus, edits);
    const edited = (part) => ({
      ...part,
      name: state.names.get(part.id) ?? part.name,
      isNamed: part.isNamed || state.names.has(part.id),
      vote: state.names.has(part.id) ? null : part.vote,
      frame: state.frame[part.frame],
      rows: [],
    });
    Object.assign(this, { corpus, state, edits: state.edits });
    this.events = corpus.events.map((event) => ({ ...edited(event), args: [] }));
    this.slots = corpus.slots.map(edited);
    this.frames = corpus.frames.map((frame) => ({ ...edited(frame), documents: [] }));
    this.background = this.frames[corpus.background];
    this.#gather();
    for (const frame of this.frames) this.#describe(frame);
    this.content = this.frames
      .filter((frame) => frame.frame === frame.at && frame !== this.background)
      .sort((a, b) => b.size - a.size || b.count - a.count);
    // By size before any edit, so that a frame keeps its colour.
    corpus.hues ??= new Map(this.content.map((frame, rank) => [frame.at, (255 + 137.5 * rank) % 360]));
  }

  /** What an id stands for now, if anything. */
  find(id) {
    const found = this.corpus.byId.get(id);
    if (found?.type === "frame") {
      const now = this.frames[this.state.frame[found.at]];
      return now === this.background && now.at !== found.at ? undefined : now;
    }
    return found?.type === "slot" ? this.slots[this.state.slot[found.at]] : this.events[found?.at];
  }

  slotOf(row) {
    return this.slots[this.state.slot[this.corpus.args.slot[row]]];
  }

  eventOf(clause) {
    return this.events[this.corpus.clauses.event[clause]];
  }

  titleOf(column) {
    return this.state.names.get(column.id) ?? column.title;
  }

  /** A cell's text, in which a kind has the name that the edits give it. */
  shown(column, text) {
    const kind = column.place === 0 && this.corpus.kinds.find(({ name }) => name === text);
    const frame = kind && this.corpus.frames.find((one) => one.kinds?.includes(kind.id));
    return this.state.names.get(frame?.id) ?? this.state.names.get(kind?.id) ?? text;
  }

  /** The left-out documents that have the frame. */
  leftOut(frame) {
    return Math.round((this.rest.get(frame.at) ?? 0) * frame.overlap);
  }

  #gather() {
    const { corpus, state } = this;
    const { clauses, args, documents } = corpus;
    this.after = clauses.after.map((frame) => state.frame[frame] ?? -1);
    for (let row = 0, last = -1; row < clauses.event.length; row++) {
      const event = this.events[clauses.event[row]];
      event.rows.push(row);
      if (row >= clauses.held) continue;
      if (clauses.document[row] !== clauses.document[row - 1]) last = -1;
      this.after[row] = last;
      if (event.frame !== corpus.background) last = event.frame;
    }
    this.framesOf = documents.map(() => []);
    const [before, seen] = [corpus.frames.map(() => 0), corpus.frames.map(() => -1)];
    for (let row = 0; row < args.slot.length; row++) {
      if (args.slot[row] < 0) continue;
      const slot = this.slotOf(row);
      slot?.rows.push(row);
      if (slot) this.events[args.event[row]].args.push(row);
      if (row >= args.held) continue;
      const [document, first] = [clauses.document[args.clause[row]], corpus.slots[args.slot[row]].frame];
      if (seen[first] !== document) before[state.frame[first]]++;
      seen[first] = document;
      if (slot && this.frames[slot.frame].documents.at(-1) !== document) {
        this.frames[slot.frame].documents.push(document);
        this.framesOf[document].push(slot.frame);
      }
    }
    // An edit changes the count of left-out documents, which have no rows, as it does that of the held ones.
    for (const frame of this.frames)
      frame.overlap = before[frame.at] ? frame.documents.length / before[frame.at] : 1;
    this.rest = new Map();
    for (const { frame, count } of records(corpus.rest.documents))
      this.rest.set(state.frame[frame], (this.rest.get(state.frame[frame]) ?? 0) + count);
  }

  #describe(frame) {
    const { corpus, state } = this;
    const ofFrame = (members, table) =>
      members
        .filter((member) => member.frame === frame.at && member.rows.length)
        .map((member) => Object.assign(member, { count: total(table, member.rows) }))
        .sort((a, b) => b.count - a.count);
    const isPart = (at) => state.frame[at] === frame.at;
    frame.parts = corpus.frames
      .filter((part) => isPart(part.at))
      .sort((a, b) => (b.at === frame.at) - (a.at === frame.at));
    frame.events = ofFrame(this.events, corpus.clauses);
    frame.slots = ofFrame(this.slots, corpus.args);
    for (const list of ["script", "outline"]) {
      const ids = frame.parts.flatMap((part) => part[list]);
      frame[list] = ids.map((id) => this.find(id)).filter((event) => event.rows.length);
    }
    frame.count = frame.events.reduce((sum, event) => sum + event.count, 0);
    frame.uses = frame.slots.reduce((sum, slot) => sum + slot.count, 0);
    frame.size = frame.documents.length + this.leftOut(frame);
  }
}
