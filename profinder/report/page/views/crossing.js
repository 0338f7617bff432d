// One column of the table against another.

import { changed } from "../route.js";
import { selectLines } from "../select.js";
import { EMPTY, filtered, filterKey, groups, narrowerKey } from "../table.js";
import { percent } from "../wording.js";
import { Choice, Filters, html, Table, Title } from "./parts.js";
import { choosing, RowCount, tableFilters } from "./table.js";

const [MOST_VALUES, MOST_LINES] = [14, 40];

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
  /** The values that these rows have, with the rarer ones as one. `rows` pass all filters, and so does a cell's link. */
  const sides = (column, most) => {
    const found = groups(column, rows).filter(({ n }) => n);
    const rest = found.length > most ? found.splice(most - 1) : [];
    const others = rest.length
      ? [{ label: "others", filter: rest.map(({ filter }) => filter).join("\n") }]
      : [];
    return [...found, ...others, { label: "all" }].map((side) => {
      const key = filterKey(column) in query ? narrowerKey(column) : filterKey(column);
      const asked = side.filter === undefined ? {} : { [key]: side.filter };
      return { ...side, asked, rows: new Set(filtered(table, rows, asked)) };
    });
  };
  const lines = sides(down, MOST_LINES);
  const columns = sides(across, MOST_VALUES).map((side) => {
    const count = (line) => [...line.rows].filter((row) => side.rows.has(row)).length;
    const share = (line) => count(line) / line.rows.size;
    return {
      name: model.shown(across, side.label),
      kind: "heat",
      style: (line) => `--share: ${side.filter === undefined ? 0 : share(line) || 0}`,
      cell: (line) =>
        count(line) &&
        html`<${RowCount} n=${count(line)} query=${{ ...choosing(query), ...line.asked, ...side.asked }} about=${side.label} />
          ${side.filter !== undefined && html` <span class="small part">${percent(share(line))}</span>`}`,
    };
  });
  const first = { name: model.titleOf(down), kind: "name", cell: (line) => model.shown(down, line.label) };
  const choice = (label, key, column) => html`<${Choice} label=${label} value=${column.title}
    choices=${table.columns.map((one) => [one.title, model.titleOf(one)])} onChange=${(title) => session.go(changed(route, { [key]: title }))} />`;
  return html`<${Title}>${model.titleOf(down)}, by ${model.titleOf(across)}<//>
    <${Filters} route=${route} filters=${tableFilters(model, query)} />
    <div class="controls">${choice("Down", "down", down)}${choice("Across", "across", across)}</div>
    <${Table} label="Rows by value" kind="grid" columns=${[first, ...columns]} rows=${lines} />
    <p class="quiet">Cells count rows, and give their share of the line. A row with several values counts under each.</p>`;
}
