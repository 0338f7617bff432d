// One event: its words, and who takes part.

import { ranked, total } from "../model.js";
import { link } from "../route.js";
import { Editor } from "./editing.js";
import { Count, html, Ranking, tint } from "./parts.js";
import { Heading, SlotTable } from "./slot.js";
import { Sentence, someOf } from "./text.js";

export function EventView({ session, model, member: event }) {
  const { clauses, args, words } = model.corpus;
  const verbs = ranked(clauses, event.rows, (row) => words.verb[clauses.verb[row]]).map(([label, n]) => ({
    label,
    n,
    to: link("events", { event: event.id, verb: label }),
  }));
  const slots = ranked(args, event.args, (row) => model.slotOf(row));
  const examples = someOf(clauses, event.rows);
  return html`<div style=${tint(model, event.frame)}>
    <${Heading} model=${model} member=${event} />
    <ul class="facts"><li>Told <${Count} n=${total(clauses, event.rows)} of="time" to=${link("events", { event: event.id })} /></li></ul>
    <${Editor} session=${session} member=${event} />
    <section><h2>Who takes part</h2><p class="quiet">The fillers are those of what happened.</p><${SlotTable} model=${model} groups=${slots} event=${event} /></section>
    <div class="halves">
      <section><h2>Its words</h2><${Ranking} items=${verbs} of="word" /></section>
      <section><h2>Examples</h2>${examples.map((clause) => html`<${Sentence} model=${model} clause=${clause} />`)}</section>
    </div>
  </div>`;
}
