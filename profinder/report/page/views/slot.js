// One slot, alone or under an event: who and what fills it.

import { bins } from "../bins.js";
import { ranked, total } from "../model.js";
import { changed, link } from "../route.js";
import { fillerOf, RARER } from "../select.js";
import { gap, number, unitName } from "../wording.js";
import { Editor } from "./editing.js";
import { Choice, Count, Fold, Histogram, html, Member, More, Ranking, Table, Title, tint } from "./parts.js";
import { Sentence, someOf } from "./text.js";

const SAMPLE = 2000;

const HAPPENED = { happened: "yes" };

/** The fillers of what happened, the commonest first. */
function fillers({ corpus }, rows, query) {
  return ranked(
    corpus.args,
    rows.filter((row) => corpus.args.happened[row]),
    (row) => fillerOf(corpus, row),
  )
    .sort(([a], [b]) => (a === RARER) - (b === RARER))
    .map(([label, n]) => ({ label, n, to: link("rows", { ...query, ...HAPPENED, filler: label }) }));
}

export function FillerRanking({ model, rows, query, first = 15 }) {
  const { args } = model.corpus;
  const apart = total(
    args,
    rows.filter((row) => !args.happened[row]),
  );
  return html`<${Ranking} items=${fillers(model, rows, query)} first=${first} of="filler" />
    ${apart > 0 && html`<p class="quiet apart">Left out: <${Count} n=${apart} to=${link("rows", { ...query, happened: "no" })} about="did not happen" /> that did not happen, or may not have.</p>`}`;
}

export function commonFillers(model, rows, query, most) {
  const shown = fillers(model, rows, query).slice(0, most);
  return shown.map(
    ({ label, n, to }) =>
      html`<span class="filler">${label}\u00a0<${Count} n=${n} to=${to} about=${label} /></span> `,
  );
}

/** Where a slot's fillers usually stand, as in "fall from ___". */
function usualPlaces({ corpus: { args, clauses, words } }, rows, most) {
  const held = someOf(args, rows, SAMPLE);
  const place = (row) => gap(words.verb[clauses.verb[args.clause[row]]], words.relation[args.relation[row]]);
  return ranked(args, held, place)
    .slice(0, most)
    .map(([word]) => word)
    .join(" \u00b7 ");
}

/** `groups` are [slot, count, rows], the busiest first. */
export function SlotTable({ model, groups, event }) {
  const query = (slot) => ({ slot: slot.id, event: event?.id });
  const columns = [
    {
      name: "Slot",
      kind: "name",
      cell: ([slot]) =>
        html`<${Member} model=${model} member=${slot} query=${{ event: event?.id }} /> <span class="quiet">${slot.id}</span>`,
    },
    {
      name: "Filled",
      kind: "number",
      cell: ([slot, n]) => html`<${Count} n=${n} to=${link("rows", query(slot))} about=${slot.name} />`,
    },
    { name: "Commonest fillers", cell: ([slot, , rows]) => commonFillers(model, rows, query(slot), 4) },
    { name: "As in", kind: "quiet", cell: ([, , rows]) => usualPlaces(model, rows, 2) },
  ];
  return html`<${More} items=${groups} first=${10} of="slot">${(rows) => html`<${Table} label="Slots" kind="slots" columns=${columns} rows=${rows} />`}<//>`;
}

export function Heading({ model, member, children }) {
  const [source, share] = member.vote ?? [];
  return html`<p class="crumbs"><${Member} model=${model} member=${model.frames[member.frame]} /> \u203a ${member.type} ${member.id}</p>
    <${Title}>${member.name}${children}<//>
    ${source && html`<p class="quiet">The name is from ${source === "framenet" ? "FrameNet" : "SemFrame"}, which gives it to ${Math.round(100 * share)}% of its uses.</p>`}`;
}

export function SlotView({ session, model, route, member: slot }) {
  const { args } = model.corpus;
  const byEvent = ranked(args, slot.rows, (row) => model.events[args.event[row]]);
  const [event, , rows] = byEvent.find(([candidate]) => candidate.id === route.query.event) ?? [
    undefined,
    0,
    slot.rows,
  ];
  const query = { slot: slot.id, event: event?.id };
  const count = total(args, rows);
  const values = html`<${Units} model=${model} rows=${rows} query=${query} />`;
  const isOfValues =
    total(
      args,
      rows.filter((row) => args.unit[row] >= 0),
    ) >
    count / 3;
  const events = byEvent.map(([event, n]) => ({
    label: html`<a href=${changed(route, { event: event.id })}>${event.name}</a>`,
    about: event.name,
    n,
    to: link("rows", { slot: slot.id, event: event.id }),
  }));
  const examples = someOf(args, rows);
  return html`<div style=${tint(model, slot.frame)}>
    <${Heading} model=${model} member=${slot}>${event && html`<span class="quiet">, under ${event.name}</span>`}<//>
    <ul class="facts"><li>Filled <${Count} n=${count} of="time" to=${link("rows", query)} /></li><li class="quiet">${usualPlaces(model, rows, 4)}</li></ul>
    <${Editor} session=${session} member=${slot} />
    <div class="controls"><${Choice} label="Under the event" value=${event?.id ?? ""} choices=${[["", "Any"], ...byEvent.map(([event]) => [event.id, event.name])]} onChange=${(id) => session.go(changed(route, { event: id || undefined }))} /></div>
    ${isOfValues && values}
    <div class="halves">
      <section class="fillers"><h2>Who or what fills it</h2><${FillerRanking} model=${model} rows=${rows} query=${query} /></section>
      <section><h2>Its events</h2><${Ranking} items=${events} first=${15} of="event" /></section>
    </div>
    ${!isOfValues && values}
    <section><h2>Examples</h2>${examples.map((row) => html`<${Sentence} model=${model} clause=${args.clause[row]} rows=${[row]} />`)}</section>
    <${Fold} summary="Seeds to copy into a guidance file">${() => html`<p><code>${slot.seeds.join(", ")}</code></p>`}<//>
  </div>`;
}

/** A histogram for each unit that the fillers of what happened have. */
export function Units({ model, rows, query }) {
  const { args, words } = model.corpus;
  const units = ranked(
    args,
    rows.filter((row) => args.happened[row]),
    (row) => words.unit[args.unit[row]],
  ).filter(([unit, n]) => unit !== undefined && n > 1);
  return html`<${More} items=${units} first=${2} of="unit">${(shown) => shown.map(([unit, , some]) => html`<${Values} model=${model} unit=${unit} rows=${some} query=${{ ...query, ...HAPPENED }} />`)}<//>`;
}

function Values({ model, unit, rows, query }) {
  const { args, digits } = model.corpus;
  const bars = bins(
    rows.map((row) => args.number[row]),
    unit,
  );
  const items = bars.map(({ label, from, below }) => ({
    label,
    n: total(
      args,
      rows.filter((row) => args.number[row] >= from && args.number[row] < below),
    ),
    to: link("rows", { ...query, unit, from, below }),
  }));
  return html`<section><h2>${unitName(unit)}</h2><${Histogram} items=${items} />
    ${digits && html`<p class="quiet">Numbers are rounded down to ${number(digits)} digits.</p>`}
  </section>`;
}
