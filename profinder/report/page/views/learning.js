// How the model was learned: its likelihood, and how each frame's events and slots were divided.

import { link } from "../route.js";
import { Fold, html, More, Table, Title } from "./parts.js";

const PHASES = {
  start: "A coarse start",
  grow: "Grown into many events and slots",
  split: "Split",
  merge: "Merged back",
};

export function Learning({ model }) {
  const { history, frames, events, slots } = model.corpus;
  const treeOf = (members, frame) =>
    html`<${Tree} members=${members.filter((member) => member.frame === frame.at)} depth=${0} />`;
  const trees = (frame) =>
    html`<${Fold} summary="${frame.id} ${frame.name}">${() =>
      html`<div class="halves"><div><h3>Events</h3>${treeOf(events, frame)}</div><div><h3>Slots</h3>${treeOf(slots, frame)}</div></div>`}<//>`;
  return html`<${Title}>Learning<//>
    ${history.length ? html`<${Curve} history=${history} />` : html`<p>EM was not run. This model is its start.</p>`}
    <section><h2>How events and slots were divided</h2><${More} items=${frames} first=${20} of="frame">${(shown) => shown.map(trees)}<//></section>`;
}

function Curve({ history }) {
  const values = history.map(([, value]) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = values.map(
    (value, at) =>
      `${(100 * at) / (values.length - 1 || 1)},${98 - (96 * (value - low)) / (high - low || 1)}`,
  );
  const ends = history
    .map((step, at) => [...step, at + 1])
    .filter(([phase], at) => phase !== history[at + 1]?.[0]);
  const columns = ["Log-likelihood", "Events", "Slots", "After pass"].map((name, at) => ({
    name,
    kind: "number",
    cell: (row) => String(row[at + 1]),
  }));
  return html`<section><h2>The fit to the training texts</h2>
    <p class="quiet">Log-likelihood per clause, from ${low} at the bottom to ${high} at the top, over the passes of EM. Higher is better.</p>
    <svg class="curve" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Learning curve"><polyline points=${points.join(" ")} /></svg>
    <${Table} label="Phases" columns=${[{ name: "Phase", kind: "name", cell: ([phase]) => PHASES[phase] }, ...columns]} rows=${ends} />
  </section>`;
}

/** What an edit has brought into a frame has no lineage there. */
function Tree({ members, depth }) {
  const groups = [...Map.groupBy(members, (member) => member.lineage[depth] ?? member.id).values()];
  if (groups.length === 1 && members.length > 1)
    return html`<${Tree} members=${members} depth=${depth + 1} />`;
  const branch = (group) =>
    group.length > 1
      ? html`<span class="quiet">one, divided into</span><${Tree} members=${group} depth=${depth + 1} />`
      : html`<a href=${link(group[0].id)}>${group[0].name}</a>`;
  return html`<ul class="tree">${groups.map((group) => html`<li>${branch(group)}</li>`)}</ul>`;
}
