// A frame's incidents, to sort, filter and download.

import { filtered, incidentTable, sorted } from "../incidents.js";
import { changed, link } from "../route.js";
import { Choice, Download, Found, html, Member, Pages, Table, Title } from "./parts.js";

const LONG = 140;
const NAMES = { doc_id: "document", incident: "no." };

export function Incidents({ session, model, route }) {
  const frame =
    model.content.find((candidate) => candidate === model.find(route.subject)) ?? model.content[0];
  frame.table ??= incidentTable(model, frame);
  const { header, rows: all, nFixed } = frame.table;
  const { sort = "", desc, filter = "", column = "", mine } = route.query;
  const rows = sorted(filtered(all, header.indexOf(column), filter), header.indexOf(sort), desc);
  const count = filter.trim() ? (model.corpus.leftOut ? undefined : rows.length) : frame.incidentCount;
  const set = (key) => (value) =>
    session.go(changed(route, { [key]: value || undefined }), {
      replace: key === "filter" && Boolean(filter),
    });
  const named = (name) => (Object.hasOwn(NAMES, name) ? NAMES[name] : name);
  const columns = header.map((name, at) => ({
    name: named(name),
    kind: [nFixed - 2, nFixed - 1].includes(at) ? "evidence" : undefined,
    head: html`<a href=${changed(route, { sort: name, desc: sort === name && !desc ? 1 : undefined })}>${named(name)}</a>`,
    sort: sort === name ? (desc ? "descending" : "ascending") : undefined,
    cell: (row) =>
      at ? cell(row[at]) : html`<a href=${link("document", { frame: frame.id }, row[0])}>${row[0]}</a>`,
  }));
  const shown = columns.filter((_, at) => at < nFixed || mine || [sort, column].includes(header[at]));
  const choices = header.map((name) => [name, named(name)]);
  return html`<${Title}>Incidents<//>
    <p class="quiet">A row is what one document says of one happening under <${Member} model=${model} member=${frame} />. A column's title gives its usual verb and words.</p>
    ${model.edits.length > 0 && html`<p class="note">Your edits show in the columns. Rows are regrouped, and new columns chosen, once you <a href="#edits">apply them</a>.</p>`}
    <div class="controls">
      <${Choice} label="Frame" value=${frame.id} choices=${model.content.map((other) => [other.id, `${other.id} ${other.name}`])} onChange=${(id) => session.go(link("incidents", {}, id))} />
      <label class="field">Filter<input id="filter" type="search" value=${filter} placeholder=${column ? "words, >10, <2021-06, *" : "words"} onInput=${(event) => set("filter")(event.target.value)} /></label>
      <${Choice} label="In" value=${column} choices=${[["", "any column"], ...choices]} onChange=${set("column")} />
      <${Choice} label="Sort by" value=${sort} choices=${[["", "the corpus's order"], ...choices]} onChange=${set("sort")} />
      <label><input type="checkbox" checked=${Boolean(desc)} disabled=${!sort} onChange=${() => set("desc")(!desc && 1)} /> Descending</label>
      ${header.length > nFixed && html`<label><input type="checkbox" checked=${Boolean(mine)} onChange=${() => set("mine")(!mine && 1)} /> Your columns</label>`}
    </div>
    <div class="controls">
      <${Found} model=${model} rows=${rows} count=${count} of="incident" file="incidents/${frame.id}.csv" />
      <${Download} name="${frame.id}-incidents.csv" rows=${() => [header, ...rows]} />
    </div>
    <${Pages} route=${route} items=${rows}>${(some) => html`<${Table} label="Incidents" kind="incidents" columns=${shown} rows=${some} />`}<//>`;
}

function cell(text) {
  if (text.length <= LONG) return text;
  return html`<details key=${text} class="long"><summary><span>${[...text].slice(0, LONG - 30).join("")}\u2026</span></summary>${text}</details>`;
}
