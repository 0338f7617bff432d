// The table, beside a summary of each column. The report opens on it.

import { changed, link } from "../route.js";
import { searchOf, selectLines } from "../select.js";
import {
  cellOf,
  filterKey,
  filterLabel,
  isDoubtful,
  isGuess,
  narrowerKey,
  statusKey,
  telling,
} from "../table.js";
import { useLayoutEffect } from "../vendor/hooks.js";
import { noun, number, several } from "../wording.js";
import { toCheck } from "./check.js";
import { OtherReports } from "./incident.js";
import { Choice, Count, Download, Filters, Fold, html, Pages, Table, Title } from "./parts.js";
import { Related } from "./roles.js";
import { Summaries } from "./summaries.js";
import { matched } from "./text.js";

const MARGIN = 150;

/** The keys of an address that choose rows, without those that only say how to show them. */
export const choosing = (query) =>
  Object.fromEntries(
    Object.entries(query).filter(([key]) => /^(is\.|and\.|status\.|search$|within$)/.test(key)),
  );

export const tableFilters = (model, query) => [
  [["search"], `search: ${query.search}`],
  ...model.corpus.table.columns.flatMap((column) => [
    ...[filterKey(column), narrowerKey(column)].map((key) => [
      [key],
      `${model.titleOf(column)}: ${model.shown(column, filterLabel(column, query[key] ?? ""))}`,
    ]),
    [[statusKey(column)], `${model.titleOf(column)}: ${query[statusKey(column)]}`],
  ]),
];

export function TableView({ session, model, route }) {
  const { corpus } = model;
  const { table } = corpus;
  const { query } = route;
  const rows = selectLines(model, query);
  const titles =
    query.show?.split("\n") ??
    telling(corpus, selectLines(model, choosing(query))).map((column) => column.title);
  const shown = titles.flatMap((title) => table.columns.find((column) => column.title === title) ?? []);
  const show = (column) => {
    const next = titles.includes(column.title)
      ? titles.filter((title) => title !== column.title)
      : [...titles, column.title];
    session.go(changed(route, { show: next.join("\n"), page: query.page }), { replace: true });
  };
  const { numbers, doubtful } = corpus.review;
  const file = () => {
    const guessed = (row) => shown.filter((column) => cellOf(column, row) && isGuess(table, column, row));
    const line = (row) => [
      table.id[row],
      ...shown.map((column) => model.shown(column, cellOf(column, row))),
      ...(numbers
        ? [
            numbers[row],
            guessed(row)
              .map((column) => model.titleOf(column))
              .join("; "),
          ]
        : []),
    ];
    return [
      ["doc_id", ...shown.map((column) => model.titleOf(column)), ...(numbers ? ["row", "guessed"] : [])],
      ...rows.map(line),
    ];
  };
  const doubted = table.columns.filter((column) => column.quality?.doubt);
  const toRows = () => document.querySelector(".incidents a")?.focus();
  const sortBy = (choice) =>
    session.go(
      changed(route, { sort: choice.slice(1) || undefined, desc: choice[0] === "-" ? 1 : undefined }),
    );
  const orders = shown.flatMap((column) => [
    [`+${column.title}`, `${model.titleOf(column)}, rising`],
    [`-${column.title}`, `${model.titleOf(column)}, falling`],
  ]);
  return html`<${Title}>What is in ${corpus.title}<//>
    <button class="skip to-rows" onClick=${toRows}>Skip to the rows (t)</button>
    <${Sampling} corpus=${corpus} />
    ${doubted.map((column) => html`<p class="note">Don't trust <b>${column.title}</b>: ${column.quality.doubt}.</p>`)}
    <${Filters} route=${route} filters=${tableFilters(model, query)} />
    ${searchOf(corpus, query.search) && html`<${Related} session=${session} model=${model} route=${route} />`}
    <div class="faceted">
      <${Summaries} session=${session} model=${model} route=${route} columns=${[...new Set([table.columns[0], ...shown, ...table.columns])]} />
      <div>
        <div class="controls">
          <p class="found" role="status"><b>${several(rows.length, "row")}</b>${rows.length < table.rows.length && ` of ${number(table.rows.length)}`}.${" "}
            ${numbers ? html`Guesses are <i class="guess">in italics</i>. ` : "Every cell is a guess. "}A cell opens its sentence.${" "}
            ${doubtful.length > 0 && html`<a href=${toCheck(undefined, { queue: "doubtful" })}>Check ${number(doubtful.length)} <span class="doubtful">doubtful</span> ${noun(doubtful.length, "cell")}.</a>`}</p>
          ${Object.keys(corpus.incidents.merged).length > 0 && html`<a class="button" href="#incidents">Incidents with several reports</a>`}
          <span class="narrow"><${Choice} label="Sort by" value=${query.sort ? (query.desc ? "-" : "+") + query.sort : ""} choices=${[["", "the sheet's order"], ...orders]} onChange=${sortBy} /></span>
          <a class="button" href=${link("cross", choosing(query))}>Cross two columns</a>
          <${Download} name="incidents.csv" rows=${file} />
        </div>
        <${Fold} summary="Choose columns">${() =>
          html`<div class="controls chooser">${table.columns.map(
            (column) =>
              html`<label><input type="checkbox" checked=${shown.includes(column)} onChange=${() => show(column)} /> ${model.titleOf(column)}</label>`,
          )}</div>`}<//>
        <${Pages} route=${route} items=${rows}>${(some) => html`<${Lines} session=${session} model=${model} route=${route} rows=${some} columns=${shown} />`}<//>
      </div>
    </div>`;
}

function Sampling({ corpus }) {
  const tabled = new Set(corpus.table.id).size;
  const rows = tabled < corpus.size ? `an even sample of ${number(tabled)} of the` : "all";
  return (
    corpus.leftOut > 0 &&
    html`<p class="note">The table and its counts are of ${rows} ${several(corpus.size, "document")}. This page holds the texts of ${number(corpus.documents.length)} to read and search, and leaves out the other ${number(corpus.leftOut)}. <a href="#about">What is left out?</a></p>`
  );
}

export function Lines({ session, model, route, rows, columns }) {
  const { corpus } = model;
  const { query } = route;
  const documentOf = (row) => corpus.byDocId.get(corpus.table.id[row]);
  const toDocument = (row, more) =>
    link(
      "document",
      { ...choosing(query), sort: query.sort, desc: query.desc, show: query.show, list: "table", ...more },
      documentOf(row).id,
    );
  const { numbers } = corpus.review;
  // Other rows start at the top, though the box that scrolls is the same.
  useLayoutEffect(() => {
    document.querySelector(".scroll:has(.incidents)").scrollTop = 0;
  }, [rows.join()]);
  const id = {
    name: "Document",
    kind: "name",
    cell: (
      row,
    ) => html`${documentOf(row) ? html`<a href=${toDocument(row)}>${corpus.table.id[row]}</a>` : corpus.table.id[row]}
      ${numbers && html` <span class="quiet small sheet-row">row ${numbers[row]}</span>`}<${OtherReports} corpus=${corpus} row=${row} />`,
  };
  const cell = (column, row) => {
    const [text, key] = [model.shown(column, cellOf(column, row)), `${row}.${column.place}`];
    const kind = column.place === 0 && corpus.kinds.find((one) => one.name === cellOf(column, row));
    if (kind) return html`<a href=${link("kind", {}, kind.id)}>${text}</a>`;
    const marked = text && isGuess(corpus.table, column, row) ? html`<i class="guess">${text}</i>` : text;
    const content = isDoubtful(corpus.table, column, row)
      ? html`<span class="doubtful">${marked}</span>`
      : marked;
    if (!corpus.table.spans[row]?.some(([place]) => place === column.place)) return content;
    const toggle = () =>
      session.go(changed(route, { open: query.open === key ? undefined : key, page: query.page }), {
        replace: true,
      });
    return html`<button class="cell" aria-expanded=${query.open === key} onClick=${toggle}>${content}</button>`;
  };
  const others = columns.map((column) => {
    const order = query.sort === column.title && (query.desc ? "descending" : "ascending");
    const to = changed(route, { sort: column.title, desc: order === "ascending" ? 1 : undefined });
    const name = model.titleOf(column);
    return {
      name,
      head: html`<a href=${to}>${name}</a>`,
      sort: order || undefined,
      kind: column.scale === "date" ? "date" : undefined,
      cell: (row) => cell(column, row),
    };
  });
  const opened = (row) => {
    const spans = (corpus.table.spans[row] ?? []).filter(([place]) => query.open === `${row}.${place}`);
    const sentence = ([place, start, end, percent]) => html`<p class="sentence">
      <${Evidence} corpus=${corpus} doc=${documentOf(row)} start=${start} end=${end} />${" "}
      ${percent !== undefined && html`<span class="quiet small">A guess, ${percent}% sure. </span>`}
      <a class="source" href=${toDocument(row, { span: `${start}-${end}` })}>Read it all</a>${" "}
      ${corpus.table.incident[row] === 1 && html`<a class="source" href=${toCheck(corpus.table.id[row], { cell: corpus.table.columns.find((column) => column.place === place).title })}>Correct it</a>`}</p>`;
    return (
      spans.length > 0 &&
      html`<tr class="opened"><td class="name" colspan=${columns.length + 1}><div>${spans.map(sentence)}</div></td></tr>`
    );
  };
  return html`<${Table} label="Incidents" kind="incidents" columns=${[id, ...others]} rows=${rows} after=${opened} rowProps=${(row) => ({ class: corpus.table.id[row] === query.here ? "here" : undefined })} />`;
}

function Evidence({ corpus: { clauses }, doc, start, end }) {
  const span = [start, end].map(doc.unit);
  let clause = doc.from;
  while (clause < doc.to && clauses.sentenceEnd[clause] < span[1]) clause++;
  const isInside = clause < doc.to && clauses.sentenceStart[clause] <= span[0];
  const [from, to] = isInside
    ? [clauses.sentenceStart[clause], clauses.sentenceEnd[clause]]
    : [Math.max(span[0] - MARGIN, 0), span[1] + MARGIN];
  return matched(doc.text, [span], from, to);
}

export const RowCount = ({ n, query, about }) =>
  html`<${Count} n=${n} to=${link("table", query)} about=${about} />`;
