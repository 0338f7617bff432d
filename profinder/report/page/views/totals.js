// The totals with their margins: of the whole sheet, by group, and over distinct incidents.

import { changed } from "../route.js";
import { amount, several } from "../wording.js";
import { toCheck } from "./check.js";
import { Choice, Download, html, More, Table, Title } from "./parts.js";
import { Plot } from "./plot.js";

const FIELDS = ["estimate", "low", "high", "sum_of_cells"];
const FIRST_LABELS = 15;
const nameOf = ({ column, label, unit }) => (unit || label ? `${column}: ${unit || label}` : column);

export function Totals({ session, model, route }) {
  const { totals, review } = model.corpus;
  const { query } = route;
  const audit = html`<a href=${toCheck()}>check the audit's ${several(review.audit.length, "row")}</a>`;
  if (!totals?.lines.length)
    return html`<${Title}>Totals<//><p class="note">${
      totals
        ? "This run has no totals. They are for counts, measures, sums and labels, once all rows are filled."
        : html`The table's cells are guesses, and their sum can be far off. For totals with margins, ${audit}, and run the command that stands there.`
    }</p>`;
  const find = (by, distinct) => totals.breakdowns.find((one) => one.by === by && one.distinct === distinct);
  const isDistinct = "distinct" in query && Boolean(find(null, true));
  const shown = find(query.by ?? null, isDistinct) ?? find(null, isDistinct);
  const asksOf = ({ column }) => model.corpus.table.columns.find(({ title }) => title === column).asks;
  const every = shown.of.map((place, at) => ({
    ...totals.lines[place],
    items: shown.groups.map((group, index) => ({
      ...totals.lines[place],
      ...Object.fromEntries(FIELDS.map((field, end) => [field, shown.intervals[at][index][end]])),
      group,
      name: group || totals.lines[place].unit || totals.lines[place].label || "all",
    })),
  }));
  // The texts that a screen turns down are no incidents.
  const lines = every.filter((one) => asksOf(one).passes?.includes(one.label) ?? true);
  const set = (key) => (value) =>
    session.go(changed(route, { [key]: value || undefined }), { replace: true });
  const line = lines.find((one) => nameOf(one) === query.of) ?? lines[0];
  const isLabel = (one) => ["category", "yes_no"].includes(asksOf(one).type);
  const titled = (one, name) =>
    `${isLabel(one) ? (isDistinct ? "Incidents" : "Rows") : "Total"}${isLabel(one) ? " by" : " of"} ${name}`;
  const blocks = shown.by
    ? [[`${nameOf(line)}, by ${shown.by}`, line.items]].filter(() => line)
    : [...Map.groupBy(lines, (one) => (isLabel(one) ? one.column : nameOf(one)))].map(([name, some]) => [
        titled(some[0], name),
        some.flatMap((one) => one.items),
      ]);
  const header = ["column", "label", "unit", ...(shown.by ? ["group"] : []), ...FIELDS, "audited", "note"];
  const file = () => [
    [...header, "leaves_out"],
    ...lines.flatMap((one) => one.items.map((item) => [...header.map((key) => item[key]), shown.leaves_out])),
  ];
  const groupings = [...new Set(totals.breakdowns.filter((one) => one.of.length).map((one) => one.by ?? ""))];
  return html`<${Title}>Totals<//>
    ${totals.lines.some((one) => !one.audited && one.estimate === null) && review.audit.length > 0 && html`<p class="note">Some totals have no estimate until you ${audit}, and fill again.</p>`}
    <div class="controls">
      <${Choice} label="Group by" value=${shown.by ?? ""} choices=${groupings.map((by) => [by, by || "nothing"])} onChange=${set("by")} />
      ${shown.by && html`<${Choice} label="Total" value=${nameOf(line)} choices=${lines.map((one) => [nameOf(one), nameOf(one)])} onChange=${set("of")} />`}
      ${find(null, true) && html`<label><input type="checkbox" checked=${isDistinct} onChange=${() => set("distinct")(!isDistinct && 1)} /> Count each incident once</label>`}
      <${Download} name="totals.csv" rows=${file} />
    </div>
    <p class="quiet leaves-out">These are of the whole sheet, whatever the table's filters. ${shown.leaves_out}</p>
    ${blocks.map(([title, items]) => html`<${Block} key=${title} session=${session} title=${title} items=${items} isWhole=${!shown.by && !isDistinct} />`)}`;
}

function Block({ session: { corpus }, title, items, isWhole }) {
  const [{ audited, rows_to_halve: more, check_first: largest }] = items;
  const notes = new Set(items.map((item) => item.note).filter(Boolean));
  const numeric = (name, cell) => ({ name, kind: "number", cell });
  const columns = [
    { name: "Of", kind: "name", cell: (item) => item.name },
    numeric("Estimate", ({ estimate }) => (estimate === null ? "none" : html`<b>${amount(estimate)}</b>`)),
    numeric("95% interval", ({ low, high }) => low !== null && `${amount(low)} to ${amount(high)}`),
    numeric("Raw sum of the cells", (item) => amount(item.sum_of_cells)),
  ];
  const check = (row) =>
    html` <a href=${toCheck(corpus.table.id[corpus.review.numbers.indexOf(Number(row))], { queue: "largest" })}>${row}</a>`;
  return html`<section class="total"><h2 class="skip">${title}</h2>
    <${More} items=${items} first=${items[0].group ? items.length : FIRST_LABELS} of="label">${(shown) =>
      html`<${Plot} title=${title} items=${shown} /><${Table} label=${title} columns=${columns} rows=${shown} />`}<//>
    ${[...notes].map((note) => html`<p class="note">${note[0].toUpperCase()}${note.slice(1)}.</p>`)}
    ${isWhole && more && html`<p>It rests on ${several(audited, "audited row")}. About ${amount(more)} more would halve the margin: add <code>audit.rows=${corpus.review.audit.length + more}</code>.</p>`}
    ${largest && html`<p>The guesses that move it most are in rows${largest.split("; ").map(check)}.</p>`}
  </section>`;
}
