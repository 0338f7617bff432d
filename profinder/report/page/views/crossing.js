// Frames or kinds, against time or one of the user's columns.

import { changed, link } from "../route.js";
import { Choice, Count, Histogram, html, Member, More, Ranking, Table, tint } from "./parts.js";

const CATEGORIES = 10;

/** The whole corpus's documents with each value of a facet, among those that have the frame if one is given. */
export function countsBy(model, facet, frame) {
  const { documents, facets } = model.corpus;
  const counts = facets[facet].labels.map((_, value) => model.leftOut(frame, facet, value));
  for (const at of frame?.documents ?? documents.keys()) counts[documents[at].facets[facet]]++;
  return counts;
}

export function labelOf({ kinds, facets }, facet, value) {
  return facet ? facets[facet].labels[value] : `${kinds[value].id} ${kinds[value].name}`;
}

/** The facets that divide the documents, with dates first and ranges of numbers last. */
export function usefulFacets({ facets }) {
  const rank = (at) => (at ? ["date", "category", "", "number"].indexOf(facets[at].type) : 2);
  return [...facets.keys()].filter((at) => facets[at].labels.length > 1).sort((a, b) => rank(a) - rank(b));
}

/** Categories by size. Periods and ranges in order, with the empty ones between them. */
function valuesOf({ type, labels }, counts) {
  const used = [...counts.keys()].filter((at) => counts[at]);
  const isRest = (at) => ["(others)", "(empty)"].includes(labels[at]);
  if (type === "category") return used.sort((a, b) => isRest(a) - isRest(b) || counts[b] - counts[a]);
  const last = used.findLast((at) => at < labels.length - 2);
  return [...counts.keys()].filter((at) => counts[at] || (type === "date" && at > used[0] && at < last));
}

/** With a `frame`, its documents alone. */
export function Crossing({ session, model, route, frame }) {
  const { corpus } = model;
  const choices = usefulFacets(corpus);
  if (!choices.length) return null;
  const facet = choices.find((at) => corpus.facets[at].key === route.query.by) ?? choices[0];
  const { key, labels, type, name } = corpus.facets[facet];
  const counts = countsBy(model, facet, frame);
  const values = valuesOf(corpus.facets[facet], counts);
  const items = values.map((at) => ({
    label: labelOf(corpus, facet, at),
    n: counts[at],
    to: link("documents", { frame: frame?.id, [key]: labels[at] }),
  }));
  const set = (wanted) => (value) => session.go(changed(route, { part: undefined, [wanted]: value }));
  const hasKinds = !frame && facet > 0 && corpus.kinds.length > 1;
  const byKind = hasKinds && route.query.of === "kinds";
  const parts = Math.ceil(values.length / CATEGORIES);
  const isCut = !frame && type === "category" && parts > 1;
  const part = isCut ? Math.min(Math.max(Number(route.query.part) || 0, 0), parts - 1) : 0;
  const shown = isCut ? values.slice(part * CATEGORIES, (part + 1) * CATEGORIES) : values;
  const tens = Array.from({ length: parts }, (_, at) => [at, `From ${items[at * CATEGORIES].label}`]);
  return html`<section class="crossing"><h2>${frame ? "Its documents" : "How they vary"}, by ${facet ? name : "kind"}</h2>
    <div class="controls">
      <${Choice} label="Across" value=${key} choices=${choices.map((at) => [corpus.facets[at].key, corpus.facets[at].name])} onChange=${set("by")} />
      ${hasKinds && html`<${Choice} label="Show" value=${byKind ? "kinds" : "frames"} choices=${[["frames", "Frames"], ["kinds", "Kinds"]]} onChange=${set("of")} />`}
      ${isCut && html`<${Choice} label="Values" value=${part} choices=${tens} onChange=${set("part")} />`}
    </div>
    ${type !== "category" ? html`<${Histogram} items=${items} />` : frame && html`<${Ranking} key=${key} items=${items} of="value" />`}
    ${!frame && html`<${Grid} model=${model} facet=${facet} values=${shown} totals=${counts} byKind=${byKind} />`}
  </section>`;
}

function Grid({ model, facet, values, totals, byKind }) {
  const { corpus } = model;
  const { key, labels } = corpus.facets[facet];
  const ofKind = (_, at) => {
    const counts = labels.map((_, value) => model.leftOutOfKind(at, facet, value));
    for (const doc of corpus.documents) if (doc.facets[0] === at) counts[doc.facets[facet]]++;
    return { name: labelOf(corpus, 0, at), query: { kind: corpus.kinds[at].id }, counts };
  };
  const ofFrame = (frame) => ({
    name: html`<${Member} model=${model} member=${frame} />`,
    query: { frame: frame.id },
    counts: countsBy(model, facet, frame),
    style: tint(model, frame.at),
  });
  const all = { name: "All documents", query: {}, counts: totals };
  const columns = values.map((at) => ({
    name: labelOf(corpus, facet, at),
    kind: "heat",
    style: (row) => `--share: ${row === all ? 0 : row.counts[at] / (totals[at] || 1)}`,
    cell: (row) =>
      row.counts[at] &&
      html`<${Count} n=${row.counts[at]} to=${link("documents", { ...row.query, [key]: labels[at] })} about=${labels[at]} />`,
  }));
  const first = { name: byKind ? "Kind" : "Frame", kind: "name", cell: (row) => row.name };
  return html`<${More} items=${byKind ? corpus.kinds : model.content} first=${12} of=${first.name.toLowerCase()}>${(
    rows,
  ) =>
    html`<${Table} label="Documents by value" kind="grid" columns=${[first, ...columns]} rows=${[all, ...rows.map(byKind ? ofKind : ofFrame)]} rowProps=${(row) => ({ style: row.style })} />`}<//>
    <p class="quiet">Cells count documents. A stronger colour is a larger share of its column.</p>`;
}
