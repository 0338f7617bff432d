// Checking cells: a queue of rows, each beside its text.

import { queue } from "../checks.js";
import { asCsv, download } from "../files.js";
import { changed, link } from "../route.js";
import { number, several } from "../wording.js";
import { RowChecker } from "./check_row.js";
import { titleOf } from "./documents.js";
import { Fold, html, Title } from "./parts.js";

const QUEUES = {
  audit: [
    "The audit",
    "These rows were drawn at random, so they stand for all the others. Check every cell in them, to get the quality and the totals.",
  ],
  largest: ["Largest guesses", "These few guesses move a total most. Checking them narrows its margin."],
  doubtful: [
    "Doubtful cells",
    "Each column's least sure guesses. Correcting them teaches it most. They don't measure its quality.",
  ],
};

export const toCheck = (id, query = {}) => link("check", query, id);

export function Check({ session, model, route }) {
  const { checks, corpus } = session;
  const { table, review } = corpus;
  const titles = route.query.show?.split("\n");
  const chosen = checks.columns.filter((column) => titles?.includes(column.title) ?? true);
  const name = route.query.queue in QUEUES ? route.query.queue : !route.subject && "audit";
  const asked = checks.rows.get(route.subject);
  const steps = name ? queue(checks, name, chosen) : new Map(asked === undefined ? [] : [[asked, chosen]]);
  const isDone = (row, columns = steps.get(row)) => columns.every((column) => checks.isDone(row, column));
  const rows = [...steps.keys()].filter((row) => checks.rows.has(table.id[row]));
  const row = steps.has(asked) ? asked : rows.find((one) => !isDone(one));
  const query = { queue: name || undefined, show: route.query.show };
  const [at, absent] = [
    rows.indexOf(row),
    [...steps.keys()].filter((one) => !rows.includes(one) && !isDone(one)),
  ];
  const onward = () => {
    const next = [...rows.slice(at + 1), ...rows.slice(0, at)].find((one) => !isDone(one));
    session.go(name ? toCheck(table.id[next], query) : link("document", {}, table.id[row]), { isNew: true });
  };
  const stay = () => session.go(toCheck(table.id[row], { ...route.query, ...query }), { replace: true });
  const tab = ([key, [text]]) => {
    const its = queue(checks, key, chosen);
    const done = [...its].filter((step) => isDone(...step)).length;
    return (
      its.size > 0 &&
      html`<a class="button" href=${toCheck(undefined, { ...query, queue: key })} aria-current=${key === name ? "page" : undefined}>${text}: ${number(done)} of ${several(its.size, "row")} done</a>`
    );
  };
  const to = (other, text, rel) =>
    other !== undefined &&
    html`<a class="button" rel=${rel} href=${toCheck(table.id[other], query)}>${text}</a>`;
  const show = (column) => {
    const next = checks.columns.filter((one) => chosen.includes(one) !== (one === column));
    session.go(changed(route, { show: next.map((one) => one.title).join("\n") }), { replace: true });
  };
  const label = (one) => (review.numbers ? `Row ${review.numbers[one]}` : table.id[one]);
  return html`<${Title}>Check cells<//>
    <nav class="pages queues" aria-label="What to check">${Object.entries(QUEUES).map(tab)}</nav>
    ${name && html`<p class="quiet">${QUEUES[name][1]}${name === "doubtful" && review.numbers && " type_next.csv, beside this file, lists more rows that are worth typing."}</p>`}
    ${absent.length > 0 && html`<p class="note">This page lacks the texts of ${absent.map(label).join(", ")}. Check those in the workbook.</p>`}
    ${
      row === undefined
        ? html`<p class="note finished">${rows.length ? "All of these are done." : "There is nothing to check here."}</p>`
        : html`<div class="controls"><h2>${review.numbers && `${label(row)} of the sheet: `}<a href=${link("document", {}, table.id[row])}>${titleOf(corpus.byDocId.get(table.id[row]))}</a></h2>
          ${name && html`<nav class="pages" aria-label="Other rows">${to(rows[at - 1], "Previous", "prev")}${to(rows[at + 1], "Next", "next")}<span class="quiet">${at + 1} of ${number(rows.length)}</span></nav>`}</div>
        <${RowChecker} key="${row} ${name}" checks=${checks} model=${model} row=${row} columns=${steps.get(row)} first=${route.query.cell} onChange=${stay} onDone=${onward} />`
    }
    <${NextStep} session=${session} />
    ${name && html`<${Fold} summary="All of these rows">${() => html`<ul class="controls steps">${rows.map((one) => html`<li><a href=${toCheck(table.id[one], query)}>${label(one)}</a>${isDone(one) && " \u2713"}</li>`)}</ul>`}<//>`}
    <${Fold} summary="Choose the columns to check">${() =>
      html`<div class="controls chooser">${checks.columns.map(
        (column) =>
          html`<label><input type="checkbox" checked=${chosen.includes(column)} onChange=${() => show(column)} /> ${model.titleOf(column)}</label>`,
      )}</div>`}<//>`;
}

const save = (checks) => download("corrections.csv", asCsv(checks.file()));

function NextStep({ session: { checks, corpus } }) {
  const { command } = corpus.review;
  return html`<section class="next-step"><h2>When you have finished</h2>
    ${!checks.isStored && html`<p class="note" role="alert">This browser doesn't keep your work. Download it before you close or reload the page.</p>`}
    <p><button disabled=${!checks.pending.length} onClick=${() => save(checks)}>Download corrections.csv</button>${" "}
      ${several(checks.pending.length, "cell")} checked here, and not yet in the table.</p>
    <p>Move that file to the folder from which you ran ProFinder, and ${command ? "run" : "give it to fill"}:</p>
    <pre>${command ?? 'model.fill(table, "codebook.yaml", corrections="corrections.csv")'}</pre>
  </section>`;
}

/** On every other view, a reminder of work that no run has taken up. */
export function ChecksBar({ session: { checks, route } }) {
  return (
    route.view !== "check" &&
    checks.pending.length > 0 &&
    html`<p class="note checks">${several(checks.pending.length, "checked cell")} will count once you <a href="#check">download them and fill again</a>.</p>`
  );
}
