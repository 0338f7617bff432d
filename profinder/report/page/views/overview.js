// What the corpus is about: its kinds and frames, and how they vary.

import { link } from "../route.js";
import { number, several } from "../wording.js";
import { Crossing, countsBy } from "./crossing.js";
import { Bar, Count, html, Member, More, Table, Title, tint } from "./parts.js";

export function Overview({ session, model, route }) {
  const { corpus, content } = model;
  const sum = (field) => content.reduce((all, frame) => all + frame[field], 0);
  const figures = [
    [corpus.size, "documents", "#documents"],
    [content.length, "frames", "#frames"],
    [sum("count") + model.background.count, "events", "#events"],
    [sum("uses"), "filled slots", "#rows"],
  ];
  return html`<${Title}>What is in ${corpus.title}<//>
    <p class="lead">A <b>frame</b> is a scenario that recurs in the texts. It has <b>events</b>, and <b>slots</b> for those who take part. Every count leads to its rows.</p>
    <ul class="figures">${figures.map(([n, text, to]) => html`<li><${Count} n=${n} to=${to} about=${text} /> ${text}</li>`)}</ul>
    ${corpus.leftOut > 0 && html`<p class="note">Counts are of all ${several(corpus.size, "document")}. This page holds an even sample of ${number(corpus.documents.length)} to read and search, and leaves out the other ${number(corpus.leftOut)}. <a href="#about">What is left out?</a></p>`}
    <section><h2>Frames</h2><${FrameTable} model=${model} /></section>
    ${corpus.kinds.length > 1 && html`<section><h2>Kinds of document</h2><${Kinds} model=${model} /></section>`}
    <${Crossing} session=${session} model=${model} route=${route} />`;
}

function FrameTable({ model }) {
  const count = (name, field, to) => ({
    name,
    kind: "number",
    cell: (frame) => html`<${Count} n=${frame[field]} to=${to(frame)} about="${name} of ${frame.id}" />`,
  });
  const columns = [
    { name: "Frame", kind: "name", cell: (frame) => html`<${Member} model=${model} member=${frame} />` },
    {
      name: "Its script",
      kind: "quiet",
      cell: (frame) =>
        frame.outline
          .slice(0, 6)
          .map((event) => event.name.split(", ")[0])
          .join(" \u2192 "),
    },
    {
      name: "Share of the documents",
      kind: "share",
      cell: (frame) => html`<${Bar} share=${frame.size / model.corpus.size} />`,
    },
    count("Documents", "size", (frame) => link("documents", { frame: frame.id })),
    count("Events", "count", (frame) => link("events", { frame: frame.id })),
    count("Incidents", "incidentCount", (frame) => link("incidents", {}, frame.id)),
  ];
  const { background } = model;
  return html`<${More} items=${model.content} first=${12} of="frame">${(rows) =>
    html`<${Table} label="Frames" kind="frames" columns=${columns} rows=${rows} rowProps=${(frame) => ({ style: tint(model, frame.at) })} />`}<//>
    ${background.count > 0 && html`<p class="quiet">Another <${Count} n=${background.count} of="event" to=${link("events", { frame: background.id })} /> are common to all frames, and are in the <a href="#BKG">background</a>.</p>`}`;
}

function Kinds({ model }) {
  const { corpus } = model;
  const sizes = countsBy(model, 0);
  const inFrames = model.content.map((frame) => [frame, countsBy(model, 0, frame)]);
  const card = (at) => {
    const kind = corpus.kinds[at];
    const telling = inFrames
      .filter(([, counts]) => counts[at] >= sizes[at] / 4)
      .sort(([a, some], [b, others]) => others[at] ** 2 / b.size - some[at] ** 2 / a.size);
    return html`<li class="card">
      <h3><span class="quiet">${kind.id}</span> ${kind.name}</h3>
      <p><${Count} n=${sizes[at]} of="document" to=${link("documents", { kind: kind.id })} /></p>
      <${Bar} share=${sizes[at] / corpus.size} />
      <p class="quiet">${kind.words.slice(3, 9).join(", ")}</p>
      ${telling.slice(0, 2).map(([frame]) => html`<p><${Member} model=${model} member=${frame} /></p>`)}
    </li>`;
  };
  const order = [...sizes.keys()].filter((at) => sizes[at]).sort((a, b) => sizes[b] - sizes[a]);
  return html`<${More} items=${order} first=${12} of="kind">${(shown) => html`<ul class="cards">${shown.map(card)}</ul>`}<//>`;
}
