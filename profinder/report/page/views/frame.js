// One frame: its script, its slots, and what is around it.

import { ranked } from "../model.js";
import { changed, link } from "../route.js";
import { doubtOf, selectDocuments } from "../select.js";
import { Editor } from "./editing.js";
import { Neighbours } from "./flow.js";
import { Count, html, Member, More, Title, tint } from "./parts.js";
import { Roles } from "./roles.js";
import { SlotTable } from "./slot.js";
import { argumentsOf, Legend, Sentence } from "./text.js";

const [GOOD_LENGTH, CANDIDATES] = [90, 300];

export function FrameView({ session, model, route, member: frame }) {
  const isBackground = frame === model.background;
  const query = { frame: frame.id };
  const isWhole = "all" in route.query;
  const events = isBackground ? frame.events : inOrder(model, isWhole ? frame.script : frame.outline);
  return html`<div style=${tint(model, frame.at)}>
    <${Title}><span class="id">${frame.id}</span> ${frame.name}<//>
    <ul class="facts">
      <li><${Count} n=${frame.size} of="document" to=${link("documents", query)} /></li>
      <li><${Count} n=${frame.count} of="event" to=${link("events", query)} /></li>
      <li><${Count} n=${frame.uses} of="filled slot" to=${link("rows", query)} /></li>
      
    </ul>
    <${Editor} session=${session} member=${frame} />
    <section><h2>${isBackground ? "Its events" : "Its script"}</h2>
      <p class="quiet">${isBackground ? "These are common to all frames, so they have no order and are in no incident." : "From start to end, in the order in which the texts first mention its events."}
        ${frame.script.length > frame.outline.length && html` <a href=${changed(route, { all: isWhole ? undefined : 1 })}>${isWhole ? "Show only the main events" : "Show every event"}</a>`}
      </p>
      <${More} items=${events} first=${isBackground ? 8 : 40} of="event">${(shown) =>
        html`<ol class="script">${shown.map((event, at) => html`<${Step} model=${model} event=${event} next=${!isBackground && shown[at + 1]} />`)}</ol>`}<//>
      <${Legend} />
      ${model.corpus.leftOut > 0 && html`<p class="quiet">Its events' fillers are counted in the texts that this page holds.</p>`}
    </section>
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
