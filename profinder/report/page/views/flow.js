// All the frames, and which follow which.

import { ranked } from "../model.js";
import { link } from "../route.js";
import { Graph, layout } from "../vendor/dagre.js";
import { Count, html, Member, More, Ranking, Title, tint } from "./parts.js";

const [MOST_DRAWN, WIDTH, HEIGHT] = [12, 190, 52];

/** How often an event of one frame comes next after another frame's, with only background between. */
function steps(model) {
  model.steps ??= model.content
    .flatMap((to) => {
      const rows = to.events.flatMap((event) => event.rows);
      return ranked(model.corpus.clauses, rows, (row) => model.after[row]).map(([at, n]) => ({
        from: model.frames[at],
        to,
        n,
      }));
    })
    .filter(({ from, to }) => from && from !== to && from !== model.background)
    .map((step) => ({ ...step, link: link("events", { frame: step.to.id, after: step.from.id }) }))
    .sort((a, b) => b.n - a.n);
  return model.steps;
}

export function Neighbours({ model, frame }) {
  const side = (title, near, other) => {
    const items = steps(model)
      .filter((step) => step[near] === frame)
      .map((step) => ({
        label: html`<${Member} model=${model} member=${step[other]} />`,
        about: step[other].name,
        n: step.n,
        to: step.link,
      }));
    return (
      items.length > 0 &&
      html`<section><h2>${title}</h2><${Ranking} items=${items} first=${4} of="frame" /></section>`
    );
  };
  return html`<div class="halves">${side("It comes after", "to", "from")}${side("It leads to", "from", "to")}</div>`;
}

export function Frames({ model }) {
  const card = (frame) => html`<li class="card" style=${tint(model, frame.at)}>
    <h3><${Member} model=${model} member=${frame} /></h3>
    <p><${Count} n=${frame.size} of="document" to=${link("documents", { frame: frame.id })} /></p>
    <ol class="brief">${frame.outline.map(
      (event) =>
        html`<li><a href=${link(event.id)}>${event.name}</a><${Count} n=${event.count} to=${link("events", { event: event.id })} about=${event.name} /></li>`,
    )}</ol>
  </li>`;
  return html`<${Title}>Frames<//>
    <p class="found"><b>${model.content.length} ${model.content.length === 1 ? "frame" : "frames"}</b>, the largest first, each with its main events in the order of telling.</p>
    <${Flow} model=${model} />
    <section><h2>Their scripts</h2>
      <${More} items=${model.content} first=${24} of="frame">${(shown) => html`<ul class="cards">${shown.map(card)}</ul>`}<//>
    </section>`;
}

function Flow({ model }) {
  const drawn = model.content.slice(0, MOST_DRAWN);
  const among = steps(model).filter(({ from, to }) => drawn.includes(from) && drawn.includes(to));
  const edges = drawn.flatMap((frame) => among.find((step) => step.from === frame) ?? []);
  if (!edges.length) return null;
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 18, ranksep: 36, marginx: 8, marginy: 8 });
  for (const frame of drawn) graph.setNode(frame.id, { width: WIDTH, height: HEIGHT });
  for (const step of edges) graph.setEdge(step.from.id, step.to.id, { width: 48, height: 24, labelpos: "c" });
  layout(graph);
  const { width, height } = graph.graph();
  const at = ({ x, y }) => `left: ${x}px; top: ${y}px`;
  const edgeOf = (step) => graph.edge(step.from.id, step.to.id);
  return html`<section><h2>Which frame follows which</h2>
    <p class="quiet">An arrow goes from each of the largest frames to the one that the texts most often turn to next, with the number of those turns.</p>
    <div class="scroll" role="region" aria-label="Which frame follows which" tabindex="0"><div class="flow" style="width: ${width}px; height: ${height}px">
      <svg width=${width} height=${height} aria-hidden="true">
        <marker id="tip" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="10" markerHeight="10" markerUnits="userSpaceOnUse" orient="auto"><path d="M0,0 L10,5 L0,10 z" /></marker>
        ${edges.map(
          (step) =>
            html`<polyline points=${edgeOf(step)
              .points.map(({ x, y }) => `${x},${y}`)
              .join(" ")} marker-end="url(#tip)" />`,
        )}
      </svg>
      ${drawn.map((frame) => html`<div class="node" style="${at(graph.node(frame.id))}; width: ${WIDTH}px; height: ${HEIGHT}px; ${tint(model, frame.at)}"><${Member} model=${model} member=${frame} /></div>`)}
      ${edges.map((step) => html`<div class="turns" style=${at(edgeOf(step))}><${Count} n=${step.n} to=${step.link} about="from ${step.from.id} to ${step.to.id}" /></div>`)}
    </div></div>
    <ol class="turn-list">${edges.map(
      (step) =>
        html`<li><${Member} model=${model} member=${step.from} /> \u2192 <${Member} model=${model} member=${step.to} /> <${Count} n=${step.n} of="time" to=${step.link} /></li>`,
    )}</ol>
  </section>`;
}
