// One kind of document: how it differs from the others, what happens in it, and its rows.

import { ranked } from "../model.js";
import { link } from "../route.js";
import { doubtOf, selectClauses, selectDocuments, selectLines } from "../select.js";
import { EMPTY, filterKey, groups } from "../table.js";
import { Renamer } from "./editing.js";
import { Count, Fold, Held, html, Ranking, Table, Title } from "./parts.js";
import { Roles } from "./roles.js";
import { Lines, RowCount } from "./table.js";
import { argumentsOf } from "./text.js";

const [STEPS, DIFFERENCES, FIRST_ROWS] = [7, 8, 10];
const percent = (share) => `${Math.round(100 * share)}%`;

export function KindView({ session, model, route }) {
  const { table, kinds } = model.corpus;
  const kind = kinds.find((one) => one.id === route.subject);
  if (!kind) return html`<${Title}>There is no such kind<//>`;
  const query = { [filterKey(table.columns[0])]: kind.name };
  const [rows, name] = [selectLines(model, query), model.shown(table.columns[0], kind.name)];
  const columns = table.columns
    .slice(1)
    .map((column) => [column, groups(column, rows).filter(({ n, filter }) => n && filter !== EMPTY)])
    .filter(([, found]) => found.length);
  const card = ([column, found]) => html`<li class="card"><h3>${model.titleOf(column)}</h3>
    <${Ranking} items=${found.map(({ label, filter, n }) => ({ label, n, to: link("table", { ...query, [filterKey(column)]: filter }) }))} first=${5} of="value" /></li>`;
  const induced = columns.map(([column]) => column).filter((column) => !column.is_own);
  return html`<p class="crumbs"><a href="#table">The table</a> \u203a kind ${kind.id}</p>
    <${Title}>${name}<//>
    <ul class="facts">
      <li><${Count} n=${rows.length} of="row" to=${link("table", query)} />, ${percent(rows.length / table.rows.length)} of the table</li>
      <li><a href=${link("documents", query)}>Read its documents</a></li>
      <li class="quiet">Its words: ${kind.words.slice(0, 8).join(", ")}</li>
    </ul>
    <${Fold} summary="Rename this kind">${() => html`<${Renamer} session=${session} id=${kind.id} name=${name} />`}<//>
    <div class="halves">
      <section><h2>How it differs from the others</h2><${Differences} model=${model} query=${query} rows=${rows} columns=${columns} /></section>
      <section><h2>Its script</h2><${Script} model=${model} query=${query} /></section>
    </div>
    <section><h2>Its commonest values</h2><ul class="cards">${columns.map(card)}</ul></section>
    <section><h2>Its first rows</h2>
      <${Lines} session=${session} model=${model} route=${{ ...route, query: { ...route.query, ...query } }} rows=${selectLines(model, { ...route.query, ...query }).slice(0, FIRST_ROWS)} columns=${induced} />
    </section>`;
}

function Differences({ model, query, rows, columns }) {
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
  return telling.length
    ? html`<${Table} label="Differences" columns=${heads} rows=${telling.slice(0, DIFFERENCES)} />`
    : html`<p>No value is much commoner here.</p>`;
}

/** The words for what happens most typically in these documents, by their mean place in the text. */
function Script({ model, query }) {
  const { corpus } = model;
  const { clauses, documents, words } = corpus;
  const share = selectDocuments(model, query).rows.length / documents.length;
  const uses = new Int32Array(words.verb.length);
  for (let row = 0; row < clauses.held; row++) uses[clauses.verb[row]]++;
  const rows = selectClauses(model, query).rows.filter((row) => !doubtOf(corpus, row));
  const isContent = (row) => model.eventOf(row).frame !== corpus.background;
  const place = (some) =>
    some.reduce((sum, row) => sum + clauses.start[row] / documents[clauses.document[row]].text.length, 0) /
    some.length;
  const weight = ([verb, n, some]) => some.filter(isContent).length * Math.log(1 + n / (uses[verb] * share));
  const steps = ranked(clauses, rows, (row) => clauses.verb[row])
    .filter((step) => step[1] > 1 && weight(step))
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, STEPS)
    .sort((a, b) => place(a[2]) - place(b[2]));
  const step = ([at, n, some]) => {
    const asked = { ...query, verb: words.verb[at], happened: "yes" };
    return html`<li><b>${words.verb[at]}</b> <${Count} n=${n} of="time" to=${link("events", asked)} />
      <${Roles} model=${model} rows=${some.flatMap((row) => argumentsOf(corpus, row))} query=${asked} most=${2} /></li>`;
  };
  return html`<${Held} corpus=${corpus} /><ol class="script">${steps.map(step)}</ol>`;
}
