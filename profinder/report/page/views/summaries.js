// What each column holds in the rows that the other filters leave: ranked values, a histogram or a time line.

import { dayKey } from "../bins.js";
import { changed, link } from "../route.js";
import { selectLines } from "../select.js";
import { EMPTY, filterKey, groups, isGuess, numbersOf, statusKey, toggled } from "../table.js";
import { number } from "../wording.js";
import { Renamer } from "./editing.js";
import { Count, Fold, html, Ranking } from "./parts.js";

const isWide = () => matchMedia("(width > 1000px)").matches;

export function Summaries({ session, model, route, columns }) {
  const summary = (column) =>
    html`<${Fold} key=${column.title} summary=${model.titleOf(column)} open=${isWide() && !column.is_own}>${() =>
      html`<${Summary} session=${session} model=${model} route=${route} column=${column} />`}<//>`;
  return html`<aside aria-label="Summaries and filters">
    <${Fold} summary="Summaries and filters" open=${isWide()}>${() => columns.filter((column) => column.values.some(Boolean) || column.quality).map(summary)}<//>
  </aside>`;
}

export function Summary({ session, model, route, column }) {
  const { query } = route;
  const [key, rows] = [filterKey(column), selectLines(model, { ...query, sort: undefined }, column)];
  const set = (filter) => session.go(changed(route, { [key]: filter }));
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
      isRest: filter === EMPTY,
      to: changed(route, { [key]: filter }),
    };
  });
  const empty = items.filter((item) => item.isRest);
  return html`<${Quality} model=${model} route=${route} column=${column} />
    <${Ranking} items=${items.filter((item) => !item.isRest)} after=${empty} first=${column.keys ? 24 : column.place ? 6 : 10} of="value" />
    ${column.keys && html`<${Spread} column=${column} rows=${selectLines(model, query)} /><${Between} column=${column} set=${set} />`}
    ${column.id && html`<${Fold} summary="Rename">${() => html`<${Renamer} session=${session} id=${column.id} name=${model.titleOf(column)} />`}<//>`}`;
}

function Spread({ column, rows }) {
  const numbers = Float64Array.from(
    ["count", "number"].includes(column.scale) ? numbersOf(column, rows) : [],
  ).sort();
  const middle = (numbers[(numbers.length - 1) >> 1] + numbers[numbers.length >> 1]) / 2;
  const total = column.scale === "count" && `, total ${number(numbers.reduce((sum, one) => sum + one, 0))}`;
  return (
    numbers.length > 0 &&
    html`<p class="quiet spread">Median ${number(middle)}, highest ${number(numbers.at(-1))}${total}</p>`
  );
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
  const guessed = rows.filter((row) => isGuess(model.corpus.table, column, row)).length;
  const count = (n, status) =>
    html`<${Count} n=${n} to=${changed(route, { [statusKey(column)]: status })} about=${status} /> ${status}`;
  const [f1, low, high, baseline] = [quality.f1, quality.f1_low, quality.f1_high, quality.baseline].map(
    Math.round,
  );
  return html`<p class="quality">${count(rows.length - guessed, "typed")}, ${count(guessed, "guessed")}.${" "}
    ${quality.f1 === null ? "Not measured." : `F1 ${f1} (${low} to ${high}); its commonest value gets ${baseline}.`}</p>`;
}
