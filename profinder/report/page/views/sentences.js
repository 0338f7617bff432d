// The rows behind a count of events or of filled slots, each as its sentence.

import { rangeLabel } from "../bins.js";
import { doubtOf, fillerOf, selectArguments, selectClauses } from "../select.js";
import { spaced, unitName } from "../wording.js";
import { Download, Filters, Found, html, Member, nameOf, Pages, Title } from "./parts.js";
import { tableFilters } from "./table.js";
import { Legend, Sentence, sentenceOf } from "./text.js";

const HEADER = ["doc_id", "frame", "event", "event_name", "verb", "doubt", "sentence"];

const listed = ({ view, query }) => ({ ...query, page: undefined, list: view });

function cellsOf(model, clause) {
  const { corpus } = model;
  const { clauses, documents, words } = corpus;
  const event = model.eventOf(clause);
  const told = [
    words.verb[clauses.verb[clause]],
    doubtOf(corpus, clause),
    spaced(sentenceOf(corpus, clause)),
  ];
  return [
    documents[clauses.document[clause]].id,
    model.frames[event.frame].id,
    event.id,
    event.name,
    ...told,
  ];
}

function List({ model, route, title, found, of, file, filters, table, children: item }) {
  const named = ["frame", "event", "slot"].map((key) => [
    [key],
    `${key}: ${nameOf(model, route.query[key])}`,
  ]);
  const { verb, role, happened, by } = route.query;
  const common = [
    [["verb"], `word: ${verb}`],
    [["role"], `role: ${role}`],
    [["by"], by === "things" ? "done by a thing" : "not done by a thing"],
    [["happened"], `happened: ${happened}`],
  ];
  return html`<${Title}>${title}<//>
    <${Filters} route=${route} filters=${[...named, ...tableFilters(model, route.query), ...common, ...filters]} />
    <div class="controls"><${Found} model=${model} ...${found} of=${of} file=${file} /><${Download} name="${route.view}.csv" rows=${table} /></div>
    <${Pages} route=${route} items=${found.rows}>${(rows) => html`<ol class="list">${rows.map((row) => html`<li>${item(row)}</li>`)}</ol>`}<//>
    <${Legend} />`;
}

export function Clauses({ model, route }) {
  const found = selectClauses(model, route.query);
  const filters = [[["after"], `next after: ${nameOf(model, route.query.after)}`]];
  const table = () => [HEADER, ...found.rows.map((clause) => cellsOf(model, clause))];
  return html`<${List} model=${model} route=${route} title="Events, in their sentences" found=${found} of="event" file="tables/events.parquet" filters=${filters} table=${table}>${(
    clause,
  ) =>
    html`<${Sentence} model=${model} clause=${clause} listed=${listed(route)} /><${Member} model=${model} member=${model.eventOf(clause)} />`}<//>`;
}

export function Rows({ model, route }) {
  const { corpus } = model;
  const { args, clauses, documents } = corpus;
  const found = selectArguments(model, route.query);
  const { filler, unit, from, below } = route.query;
  const filters = [
    [["filler"], `filler: ${filler}`],
    [["unit", "from", "below"], `${unitName(unit)}: ${rangeLabel(unit, Number(from), Number(below))}`],
  ];
  const cells = (row) => {
    const [slot, { text }] = [model.slotOf(row), documents[clauses.document[args.clause[row]]]];
    return [
      ...cellsOf(model, args.clause[row]),
      slot?.id,
      slot?.name,
      fillerOf(corpus, row),
      spaced(text.slice(args.start[row], args.end[row])),
    ];
  };
  const table = () => [[...HEADER, "slot", "slot_name", "filler", "phrase"], ...found.rows.map(cells)];
  return html`<${List} model=${model} route=${route} title="Filled slots, in their sentences" found=${found} of="filled slot" file="tables/arguments.parquet" filters=${filters} table=${table}>${(
    row,
  ) =>
    html`<${Sentence} model=${model} clause=${args.clause[row]} rows=${[row]} listed=${listed(route)} />${model.slotOf(row) && html`<${Member} model=${model} member=${model.slotOf(row)} />`}`}<//>`;
}
