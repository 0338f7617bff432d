// The rows of some kinds of document: who and what fills their columns, and how they differ from the others.

import { link } from "../route.js";
import { selectLines } from "../select.js";
import { EMPTY, filterKey, groups } from "../table.js";
import { percent } from "../wording.js";
import { Count, html, Ranking, Table } from "./parts.js";
import { Lines, RowCount } from "./table.js";

const [DIFFERENCES, FIRST_ROWS] = [6, 8];

/** The kinds' rows, the filter that gives them, and each column that they fill, with its commonest values first. */
export function rowsOf(model, kinds, titles) {
  const { table } = model.corpus;
  const query = { [filterKey(table.columns[0])]: kinds.map((kind) => kind.name).join("\n") };
  const rows = selectLines(model, query);
  const columns = table.columns
    .slice(1)
    .filter((column) => column.is_own || (titles?.includes(column.title) ?? column.is_main))
    .map((column) => [
      column,
      groups(column, rows)
        .filter(({ n, filter }) => n && filter !== EMPTY)
        .sort((a, b) => b.n - a.n),
    ])
    .filter(([, found]) => found.length);
  return { query, rows, columns };
}

export const RowFacts = ({ model, query, rows }) =>
  html`<li><${Count} n=${rows.length} of="row" to=${link("table", query)} />, ${percent(rows.length / model.corpus.table.rows.length)} of the table</li>`;

export function RoleCards({ model, query, columns }) {
  const card = ([column, found]) => html`<li class="card"><h3>${model.titleOf(column)}</h3>
    <p class="quiet small">${column.asks?.question}</p>
    <${Ranking} items=${found.map(({ label, filter, n }) => ({ label, n, to: link("table", { ...query, [filterKey(column)]: filter }) }))} first=${4} of="value" /></li>`;
  return html`<section><h2>Its roles, and their commonest values</h2><ul class="cards">${columns.filter(([column]) => !column.is_own).map(card)}</ul></section>`;
}

export function FirstRows({ session, model, route, query, columns }) {
  const asked = { ...route.query, ...query };
  return html`<section><h2>Its first rows</h2>
    <${Lines} session=${session} model=${model} route=${{ ...route, query: asked }} rows=${selectLines(model, asked).slice(0, FIRST_ROWS)} columns=${columns.map(([column]) => column).filter((column) => !column.is_own)} />
  </section>`;
}

export function Differences({ model, query, rows, columns }) {
  const { table } = model.corpus;
  const others = table.rows.length - rows.length;
  const found = columns.flatMap(([column, values]) => {
    const everywhere = new Map(groups(column, table.rows).map(({ filter, n }) => [filter, n]));
    return values.map((value) => ({
      ...value,
      column,
      here: value.n / rows.length,
      elsewhere: (everywhere.get(value.filter) - value.n) / (others || 1),
    }));
  });
  const telling = found
    .filter(({ n, here, elsewhere }) => others && n > 1 && here > 1.5 * elsewhere)
    .sort((a, b) => b.here - b.elsewhere - (a.here - a.elsewhere));
  const heads = [
    {
      name: "Value",
      kind: "name",
      cell: ({ column, label }) => html`<span class="quiet">${model.titleOf(column)}:</span> ${label}`,
    },
    {
      name: "Rows",
      kind: "number",
      cell: ({ column, filter, n, label }) =>
        html`<${RowCount} n=${n} query=${{ ...query, [filterKey(column)]: filter }} about=${label} />`,
    },
    { name: "Here", kind: "number", cell: ({ here }) => percent(here) },
    { name: "Elsewhere", kind: "number", cell: ({ elsewhere }) => percent(elsewhere) },
  ];
  return (
    telling.length > 0 &&
    html`<section><h2>How it differs from the others</h2><${Table} label="Differences" columns=${heads} rows=${telling.slice(0, DIFFERENCES)} /></section>`
  );
}
