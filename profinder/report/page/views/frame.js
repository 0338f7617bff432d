// One frame: its roles, its script, its rows and its slots. A kind of document has its frame's page.

import { ranked } from "../model.js";
import { changed, link } from "../route.js";
import { doubtOf, selectDocuments } from "../select.js";
import { Editor, Renamer } from "./editing.js";
import { Neighbours } from "./flow.js";
import { Differences, FirstRows, RoleCards, RowFacts, rowsOf } from "./kind.js";
import { Count, Fold, html, Member, More, Title, tint } from "./parts.js";
import { Roles } from "./roles.js";
import { SlotTable } from "./slot.js";
import { argumentsOf, Legend, Sentence } from "./text.js";

const [GOOD_LENGTH, CANDIDATES] = [90, 300];

/** A kind that is no frame, as in an older model, has its rows and the frames that its texts have. */
export function KindView({ session, model, route }) {
  const { table, kinds, frames } = model.corpus;
  const kind = kinds.find((one) => one.id === route.subject);
  if (!kind) return html`<${Title}>There is no such kind<//>`;
  const frame = model.find(frames.find((one) => one.kinds?.includes(kind.id))?.id);
  if (frame) return html`<${FrameView} session=${session} model=${model} route=${route} member=${frame} />`;
  const [name, its] = [
    model.shown(table.columns[0], kind.name),
    { session, model, route, ...rowsOf(model, [kind]) },
  ];
  const held = selectDocuments(model, its.query).rows;
  const usual = model.content.filter(
    ({ at }) => 2 * held.filter((doc) => model.framesOf[doc.at].includes(at)).length > held.length,
  );
  return html`<${Title}>${name}<//>
    <ul class="facts"><${RowFacts} ...${its} />${usual.map((one) => html`<li><${Member} model=${model} member=${one} /></li>`)}</ul>
    <${Fold} summary="Rename this kind">${() => html`<${Renamer} session=${session} id=${kind.id} name=${name} />`}<//>
    <${RoleCards} ...${its} /><${Differences} ...${its} /><${FirstRows} ...${its} />`;
}

/** Whether verbs tell the event. One that is mostly told by nouns, such as "accident", is no step of a script. */
function isStep({ corpus: { clauses } }, event) {
  const held = event.rows.filter((row) => row < clauses.held);
  return 2 * held.filter((row) => clauses.isNoun[row]).length <= held.length;
}

export function FrameView({ session, model, route, member: frame }) {
  const isBackground = frame === model.background;
  const query = { frame: frame.id };
  const isWhole = "all" in route.query;
  const steps = isWhole ? frame.script : frame.outline.filter((event) => isStep(model, event));
  const events = isBackground ? frame.events : inOrder(model, steps);
  const kinds = model.corpus.kinds.filter(({ id }) => frame.parts.some((part) => part.kinds?.includes(id)));
  const titles = frame.parts.flatMap((part) => part.columns ?? []);
  const its = kinds.length > 0 && { session, model, route, ...rowsOf(model, kinds, titles) };
  return html`<div style=${tint(model, frame.at)}>
    <${Title}><span class="id">${frame.id}</span> ${frame.name}<//>
    <ul class="facts">
      ${its && html`<${RowFacts} ...${its} />`}
      <li><${Count} n=${frame.size} of="document" to=${link("documents", query)} /></li>
      <li><${Count} n=${frame.count} of="event" to=${link("events", query)} /></li>
      <li><${Count} n=${frame.uses} of="filled slot" to=${link("rows", query)} /></li>
    </ul>
    <${Editor} session=${session} member=${frame} />
    ${its && html`<${RoleCards} ...${its} />`}
    <section><h2>${isBackground ? "Its events" : "Its script"}</h2>
      <p class="quiet">${isBackground ? "These are common to all frames, so they have no order and are in no incident." : "From start to end, in the order in which the texts first mention its events."}
        ${(isWhole || frame.script.length > steps.length) && html` <a href=${changed(route, { all: isWhole ? undefined : 1 })}>${isWhole ? "Show only the main events" : "Show every event"}</a>`}
      </p>
      <${More} items=${events} first=${isBackground ? 8 : 40} of="event">${(shown) =>
        html`<ol class="script">${shown.map((event, at) => html`<${Step} model=${model} event=${event} next=${!isBackground && shown[at + 1]} />`)}</ol>`}<//>
      <${Legend} />
      ${model.corpus.leftOut > 0 && html`<p class="quiet">Its events' fillers are counted in the texts that this page holds.</p>`}
    </section>
    ${its && html`<${Differences} ...${its} /><${FirstRows} ...${its} />`}
    <section><h2>Its slots</h2><${SlotTable} model=${model} groups=${frame.slots.map((slot) => [slot, slot.count, slot.rows])} /></section>
    <${Neighbours} model=${model} frame=${frame} />
  </div>`;
}

const inThisOrder = (pair) => Object.fromEntries(["first", "then"].map((key, at) => [key, pair[at].id]));

/** The script, with any neighbours swapped that more of these documents tell the other way. */
function inOrder(model, script) {
  const events = [...script];
  const count = (first, then) => {
    const found = selectDocuments(model, inThisOrder([first, then]));
    return found.count ?? found.rows.length;
  };
  for (let at = 1; at < events.length; at++) {
    if (count(events[at], events[at - 1]) <= count(events[at - 1], events[at])) continue;
    [events[at - 1], events[at]] = [events[at], events[at - 1]];
    at = Math.max(at - 2, 0);
  }
  return events;
}

function Step({ model, event, next }) {
  const example = exampleOf(model, event);
  return html`<li>
    <div class="step">
      <div><h3><${Member} model=${model} member=${event} /></h3><${Count} n=${event.count} of="time" to=${link("events", { event: event.id })} /></div>
      <${Roles} model=${model} rows=${event.args} query=${{ event: event.id }} most=${3} />
      ${example !== undefined && html`<${Sentence} model=${model} clause=${example} />`}
    </div>
    ${next && html`<${Order} model=${model} first=${event} then=${next} />`}
  </li>`;
}

function Order({ model, first, then }) {
  const [forth, back] = [
    [first, then],
    [then, first],
  ].map((pair) => {
    const query = inThisOrder(pair);
    const { count, rows } = selectDocuments(model, query);
    return { n: count ?? rows.length, to: link("documents", query) };
  });
  return (
    forth.n + back.n > 0 &&
    html`<p class="order">in this order in <${Count} ...${forth} of="document" />, the other way in <${Count} ...${back} about="the other way" /></p>`
  );
}

/** A short sentence in which the event's commonest verb happens, with some of its slots filled. */
function exampleOf(model, event) {
  const { corpus } = model;
  const { clauses } = corpus;
  const held = event.rows.filter((row) => row < clauses.held);
  const score = (clause) =>
    Math.min(argumentsOf(corpus, clause).filter((row) => model.slotOf(row)).length, 3) -
    Math.abs(clauses.sentenceEnd[clause] - clauses.sentenceStart[clause] - GOOD_LENGTH) / 40 -
    (doubtOf(corpus, clause) ? 5 : 0);
  const [, , rows] = ranked(clauses, held, (row) => clauses.verb[row])[0] ?? [0, 0, []];
  return rows
    .slice(0, CANDIDATES)
    .map((row) => [score(row), row])
    .sort((a, b) => b[0] - a[0])[0]?.[1];
}
