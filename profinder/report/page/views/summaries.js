// What each column holds in the rows that the other filters leave: ranked values, a histogram or a time line.

import { dayKey } from "../bins.js";
import { changed, link } from "../route.js";
import { selectLines } from "../select.js";
import { EMPTY, filterKey, groups, isTyped, numbersOf, STATUSES, statusKey, toggled } from "../table.js";
import { number, percent } from "../wording.js";
import { toCheck } from "./check.js";
import { Renamer } from "./editing.js";
import { Count, Fold, html, Ranking } from "./parts.js";

const isWide = () => matchMedia("(width > 1000px)").matches;

export function Summaries({ session, model, route, columns }) {
  const summary = (column) =>
    html`<${Fold} key=${column.title} summary=${model.titleOf(column)} open=${isWide() && !column.is_own && column.is_main}>${() =>
      html`<${Summary} session=${session} model=${model} route=${route} column=${column} />`}<//>`;
  return html`<aside aria-label="Summaries and filters">
    <${Fold} summary="Summaries and filters" open=${isWide()}>${() => columns.filter((column) => column.values.some(Boolean) || column.quality).map(summary)}<//>
  </aside>`;
}

export function Summary({ session, model, route, column }) {
  const { query } = route;
  const [key, rows] = [filterKey(column), selectLines(model, { ...query, sort: undefined }, column)];
  const set = (filter) => session.go(changed(route, { [key]: filter }));
  const { table } = model.corpus;
  const wholes =
    rows.length < table.rows.length &&
    new Map(groups(column, table.rows).map(({ filter, n }) => [filter, n]));
  const items = groups(column, rows).map(({ label, filter, n }) => {
    const [text, kind] = [
      model.shown(column, label),
      column.place === 0 && model.corpus.kinds.find((one) => one.name === label),
    ];
    const isOn = query[key]?.split("\n").includes(filter) ?? false;
    return {
      label: html`<label><input type="checkbox" checked=${isOn} onChange=${() => set(toggled(query[key], filter))} /> ${kind ? html`<a href=${link("kind", {}, kind.id)}>${text}</a>` : text}</label>`,
      about: text,
      n,
      share: wholes && n > 0 && percent(n / wholes.get(filter)),
      isRest: filter === EMPTY,
      to: changed(route, { [key]: filter }),
    };
  });
  const empty = items.filter((item) => item.isRest);
  return html`<${Quality} model=${model} route=${route} column=${column} />
    ${wholes && html`<p class="quiet small">In percent: its rows that pass the filters.</p>`}
    ${key in query && html`<p class="quiet small">These counts leave out this column's own filter.</p>`}
    <${Ranking} items=${items.filter((item) => !item.isRest)} after=${empty} first=${column.keys ? 24 : column.place ? 6 : 10} of="value" />
    ${column.keys && html`<${Spread} model=${model} route=${route} column=${column} rows=${selectLines(model, query)} /><${Between} column=${column} set=${set} />`}
    ${column.id && html`<${Fold} summary="Rename">${() => html`<${Renamer} session=${session} id=${column.id} name=${model.titleOf(column)} />`}<//>`}`;
}

const [WILD_SHARE, WILD_TIMES] = [0.25, 10];

function Spread({ model: { corpus }, route, column, rows }) {
  const numbers = Float64Array.from(
    ["count", "number"].includes(column.scale) ? numbersOf(column, rows) : [],
  ).sort();
  if (!numbers.length) return null;
  const middle = (numbers[(numbers.length - 1) >> 1] + numbers[numbers.length >> 1]) / 2;
  const [highest, sum] = [numbers.at(-1), numbers.reduce((all, one) => all + one, 0)];
  const positive = numbers.filter((one) => one > 0);
  const isWild = highest > WILD_SHARE * sum && highest >= WILD_TIMES * positive[(positive.length - 1) >> 1];
  const isSummed = column.scale === "count" || column.asks?.type === "money";
  const isGuessed = column.asks && rows.some((row) => !isTyped(corpus.table, column, row));
  const row = rows.find((one) => column.keys[column.codes[one]].includes(highest));
  const toRow =
    column.asks && corpus.table.incident[row] === 1 && corpus.byDocId.has(corpus.table.id[row])
      ? toCheck(corpus.table.id[row], { cell: column.title })
      : changed(route, { [filterKey(column)]: `${highest}~` });
  return html`<p class="quiet spread">Median ${number(middle)}, highest ${number(highest)}.${" "}
    ${isSummed && html`${isGuessed ? "Raw sum of guesses" : "Sum"} ${number(sum)}${isGuessed && html`, which is <a href="#totals">no total</a>`}. `}
    ${isWild && html`<b class="outlier">One value, <a href=${toRow}>${number(highest)}</a>, is far above the others, and ${percent(highest / sum)} of their sum.</b>`}</p>`;
}

function Between({ column, set }) {
  const isDate = column.scale === "date";
  const onSubmit = (event) => {
    event.preventDefault();
    const ends = [...event.target.querySelectorAll("input")].map(({ value }) =>
      value && isDate ? dayKey(value) : value,
    );
    set(ends.some((end) => end !== "") ? ends.join("~") : undefined);
  };
  const field = (text) =>
    html`<label class="field">${text}<input type=${isDate ? "date" : "number"} step="any" /></label>`;
  return html`<${Fold} summary="Another range">${() =>
    html`<form class="controls between" onSubmit=${onSubmit}>${field("From")}${field(isDate ? "Before" : "Under")}<button>Filter</button></form>`}<//>`;
}

function Quality({ model, route, column }) {
  const { quality } = column;
  if (!quality) return null;
  const rows = selectLines(model, { ...route.query, [statusKey(column)]: undefined });
  const count = ([status, has]) => {
    const n = rows.filter((row) => has(model.corpus.table, column, row)).length;
    return (
      n > 0 &&
      html`<${Count} n=${n} to=${changed(route, { [statusKey(column)]: status })} about=${status} /> ${status}. `
    );
  };
  const [f1, low, high, baseline] = [quality.f1, quality.f1_low, quality.f1_high, quality.baseline].map(
    Math.round,
  );
  return html`<p class="quality">${Object.entries(STATUSES).map(count)}
    ${
      quality.f1 === null
        ? html`Its quality is <a href=${toCheck()}>not measured</a>.`
        : `Whatever the filters, on the audit's ${quality.audited} rows: F1 ${f1} (${low} to ${high})${quality.alpha === null ? "" : `, alpha ${quality.alpha.toFixed(2)}`}. Its commonest value gets ${baseline}.`
    }</p>`;
}
