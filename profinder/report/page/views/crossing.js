// One column of the table against another.

import { changed } from "../route.js";
import { selectLines } from "../select.js";
import { EMPTY, filtered, filterKey, groups } from "../table.js";
import { Choice, Filters, html, More, Table, Title } from "./parts.js";
import { choosing, RowCount, tableFilters } from "./table.js";

const MOST_VALUES = 14;

/** High for a column whose few commonest values divide the rows evenly, and low for one that is nearly unique. */
function worth(column, rows) {
  const shares = groups(column, rows)
    .slice(0, MOST_VALUES)
    .filter(({ n, filter }) => n > 1 && filter !== EMPTY)
    .map(({ n }) => n / rows.length);
  return (
    shares.reduce((sum, share) => sum + share, 0) ** 2 - shares.reduce((sum, share) => sum + share ** 2, 0)
  );
}

export function Crossing({ session, model, route }) {
  const { table } = model.corpus;
  const { query } = route;
  const rows = selectLines(model, query);
  const named = (key) => table.columns.find((column) => column.title === query[key]);
  const down = named("down") ?? table.columns[0];
  const others = table.columns
    .filter((column) => column !== down)
    .map((column) => [worth(column, rows), column]);
  const across =
    others.find(([, column]) => column === named("across"))?.[1] ??
    others.sort((a, b) => b[0] - a[0])[0]?.[1];
  if (!across) return html`<${Title}>The table has only one column<//>`;
  // A cell's link replaces these two columns' filters, so its count is taken without them.
  const free = { ...choosing(query), [filterKey(down)]: undefined, [filterKey(across)]: undefined };
  const every = selectLines(model, free);
  const lines = groups(down, rows).filter(({ n }) => n);
  const countsOf = (line) => {
    line.counts ??= groups(across, filtered(table, every, { [filterKey(down)]: line.filter }));
    return line.counts;
  };
  const columns = groups(across, rows)
    .filter(({ n }) => n)
    .slice(0, MOST_VALUES)
    .map(({ label, filter }) => {
      const count = (line) => countsOf(line).find((group) => group.filter === filter)?.n ?? 0;
      return {
        name: model.shown(across, label),
        kind: "heat",
        style: (line) => `--share: ${Math.min(count(line) / line.n, 1)}`,
        cell: (line) =>
          count(line) &&
          html`<${RowCount} n=${count(line)} query=${{ ...free, [filterKey(down)]: line.filter, [filterKey(across)]: filter }} about=${label} />`,
      };
    });
  const first = { name: model.titleOf(down), kind: "name", cell: (line) => model.shown(down, line.label) };
  const choice = (label, key, column) => html`<${Choice} label=${label} value=${column.title}
    choices=${table.columns.map((one) => [one.title, model.titleOf(one)])} onChange=${(title) => session.go(changed(route, { [key]: title }))} />`;
  return html`<${Title}>${model.titleOf(down)}, by ${model.titleOf(across)}<//>
    <${Filters} route=${route} filters=${tableFilters(model, query)} />
    <div class="controls">${choice("Down", "down", down)}${choice("Across", "across", across)}</div>
    <${More} items=${lines} first=${30} of="value">${(shown) => html`<${Table} label="Rows by value" kind="grid" columns=${[first, ...columns]} rows=${shown} />`}<//>
    <p class="quiet">Cells count rows, for at most ${MOST_VALUES} values across. A stronger colour is a larger share of its line.</p>`;
}
