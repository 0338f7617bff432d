// An incident with all its reports, and the list of those that have several.

import { link } from "../route.js";
import { cellOf, isGuess } from "../table.js";
import { number, several } from "../wording.js";
import { titleOf } from "./documents.js";
import { html, Pages, Table, Title } from "./parts.js";
import { matched } from "./text.js";

const MOST_SHOWN = 4;

/** Each incident's rows, by its id. */
export function reportsOf(corpus) {
  corpus.reports ??= Map.groupBy(
    corpus.table.rows.filter((row) => corpus.incidents.ids[row]),
    (row) => corpus.incidents.ids[row],
  );
  return corpus.reports;
}

/** A link to the row's incident, if that has other reports. */
export function OtherReports({ corpus, row }) {
  const id = corpus.incidents.ids[row];
  const merged = id && Object.hasOwn(corpus.incidents.merged, id) && corpus.incidents.merged[id];
  return (
    merged &&
    html` <a class="small reports" href=${link("incident", {}, id)}>${several(merged.reports, "report")}</a>`
  );
}

export function Incidents({ model, route }) {
  const { corpus } = model;
  const repeated = Object.entries(corpus.incidents.merged).sort((a, b) => b[1].reports - a[1].reports);
  const filled = corpus.table.columns.filter(
    (column) => column.is_main && repeated.some(([, { cells }]) => cells[column.title]),
  );
  const columns = [
    { name: "Incident", kind: "name", cell: ([id]) => html`<a href=${link("incident", {}, id)}>${id}</a>` },
    { name: "Reports", kind: "number", cell: ([, { reports }]) => number(reports) },
    ...filled
      .slice(0, MOST_SHOWN + 2)
      .map((column) => ({ name: model.titleOf(column), cell: ([, { cells }]) => cells[column.title] })),
  ];
  return html`<${Title}>Incidents with several reports<//>
    <p class="found"><b>${several(repeated.length, "incident")}</b> of ${number(reportsOf(corpus).size)}, whatever the table's filters. distinct_incidents.csv has them all.</p>
    <${Pages} route=${route} items=${repeated}>${(rows) => html`<${Table} label="Incidents" columns=${columns} rows=${rows} />`}<//>`;
}

export function IncidentView({ model, route: { subject: id } }) {
  const { corpus } = model;
  const { table, incidents, byDocId } = corpus;
  const rows = reportsOf(corpus).get(id);
  if (!rows) return html`<${Title}>There is no such incident<//>`;
  const merged = Object.hasOwn(incidents.merged, id) ? incidents.merged[id] : undefined;
  const value = (column, row) =>
    cellOf(column, row) &&
    (isGuess(table, column, row) ? html`<i class="guess">${cellOf(column, row)}</i>` : cellOf(column, row));
  const name = (row) =>
    byDocId.has(table.id[row])
      ? html`<a href=${link("document", {}, table.id[row])}>${titleOf(byDocId.get(table.id[row]))}</a>`
      : table.id[row];
  const filled = table.columns.filter((column) => column.asks && rows.some((row) => cellOf(column, row)));
  const columns = [
    { name: "Report", kind: "name", cell: (row) => (row < 0 ? html`<b>Reconciled</b>` : name(row)) },
    ...filled.map((column) => ({
      name: model.titleOf(column),
      cell: (row) => (row < 0 ? html`<b>${merged.cells[column.title]}</b>` : value(column, row)),
    })),
  ];
  const text = (row, doc = byDocId.get(table.id[row])) => {
    const spans = (table.spans[row] ?? [])
      .map((span) => span.slice(1, 3).map(doc.unit))
      .sort((a, b) => a[0] - b[0]);
    return html`<section><h2>${name(row)}</h2><p class="text">${matched(doc.text, spans)}</p></section>`;
  };
  const held = rows.filter((row) => byDocId.has(table.id[row]));
  return html`<p class="crumbs"><a href="#incidents">Incidents</a> \u203a ${id}</p>
    <${Title}>An incident in ${several(merged?.reports ?? 1, "report")}<//>
    <p class="quiet">Typed cells go before guesses, and a figure is the latest report's. If these are not one incident, give them other ids under incident_id in your sheet.
      ${merged?.reports > held.length && ` This page has the texts of ${held.length}.`}</p>
    <${Table} label="Its reports" kind="reports" columns=${columns} rows=${merged ? [-1, ...rows] : rows} />
    <div class="halves">${held.map((row) => text(row))}</div>`;
}
