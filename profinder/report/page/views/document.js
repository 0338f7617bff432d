// One document: its text with highlights, beside a table of who did what to whom.

import { changed, link } from "../route.js";
import { doubtOf, LISTS, searchOf, selectDocuments } from "../select.js";
import { cellOf } from "../table.js";
import { number, role, spaced } from "../wording.js";
import { toCheck } from "./check.js";
import { marked, titleOf } from "./documents.js";
import { OtherReports } from "./incident.js";
import { Fold, html, Member, PAGE, Table, Title, tint } from "./parts.js";
import { argumentsOf, Doubt, Legend, Marked, range } from "./text.js";

const PART = 20_000; // Characters. A book's marks at once would stall the browser.
const FEW_COLUMNS = 6;
const PLACES = { nsubj: "who", poss: "who", dobj: "whom", iobj: "whom", attr: "whom" };

export function DocumentView({ session, model, route }) {
  const { corpus } = model;
  const doc = corpus.byDocId.get(route.subject);
  if (!doc) return html`<${Absent} corpus=${corpus} id=${route.subject} />`;
  const { at, part: _, plain, span, ...listed } = route.query;
  const search = searchOf(corpus, listed.search);
  const matches = span ? [span.split("-").map(Number).map(doc.unit)] : (search?.matches(doc.text) ?? []);
  const chosen = at === undefined ? undefined : doc.from + Number(at);
  const edges = partsOf(corpus, doc);
  const wanted = (chosen < doc.to ? corpus.clauses.start[chosen] : matches[0]?.[0]) ?? 0;
  const part = Math.min(
    Number.parseInt(route.query.part, 10) || edges.findLastIndex((edge) => edge <= wanted) + 1,
    edges.length - 1,
  );
  const [from, to] = edges.slice(Math.max(part, 1) - 1);
  const isShown = (clause) =>
    corpus.clauses.start[clause] >= from &&
    corpus.clauses.start[clause] < to &&
    !(plain && model.eventOf(clause).frame === corpus.background);
  const clauses = range(doc.from, doc.to).filter(isShown);
  const choose = (other) => (clause) => {
    session.go(changed(route, { at: clause - doc.from }), { replace: true });
    document.querySelector(`${other}.chosen`)?.scrollIntoView({ block: "nearest" });
  };
  const [first] = corpus.table.columns;
  const kind = corpus.kinds.find(({ name }) => name === cellOf(first, corpus.table.id.indexOf(doc.id)));
  const frames = model.content.filter((frame) => model.framesOf[doc.at].includes(frame.at));
  const toPart = (other, text) =>
    html`<a class="button" href=${changed(route, { part: other, at: undefined })}>${text}</a>`;
  return html`<${Title}>${marked(titleOf(doc), search)}<//>
    <${Neighbours} model=${model} doc=${doc} listed=${listed} plain=${plain} />
    <${Cells} model=${model} doc=${doc} />
    <div class="reader">
      <article tabindex="0" aria-label="The text">
        ${edges.length > 2 && html`<nav class="pages" aria-label="Parts of the text">${part > 1 && toPart(part - 1, "Earlier")}<span>Part ${part} of ${edges.length - 1}</span>${part < edges.length - 1 && toPart(part + 1, "Later")}</nav>`}
        <p class="text"><${Marked} model=${model} text=${doc.text} from=${from} to=${to} clauses=${clauses} matches=${matches} chosen=${chosen} onChoose=${choose("tr")} /></p>
        <${Legend} />
        <${Fold} summary="About this document" open=${doc.metadata.length <= FEW_COLUMNS}>${() => html`<dl class="metadata">
          <dt>Id</dt><dd>${doc.id}</dd>
          ${kind && html`<dt>Kind</dt><dd><a href=${link("kind", {}, kind.id)}>${model.shown(first, kind.name)}</a></dd>`}
          ${frames.length > 0 && html`<dt>Frames</dt><dd>${frames.map((frame) => html`<${Member} model=${model} member=${frame} /> `)}</dd>`}
          ${doc.metadata.map(([name, value]) => html`<dt>${name}</dt><dd>${marked(value, search)}</dd>`)}
        </dl>`}<//>
      </article>
      <section>
        <div class="controls"><h2>Who did what to whom</h2>
          <label><input type="checkbox" checked=${!plain} onChange=${() => session.go(changed(route, { plain: plain ? undefined : 1 }), { replace: true })} /> Background events</label>
        </div>
        <p class="quiet small">A tag such as F1 or S2 leads to the word's event or slot.</p>
        ${clauses.length ? html`<${Events} model=${model} text=${doc.text} clauses=${clauses} chosen=${chosen} choose=${choose("mark")} />` : html`<p>No event was found here.</p>`}
      </section>
    </div>`;
}

/** The document's rows of the table. */
function Cells({ model, doc }) {
  const { corpus } = model;
  const { table, review } = corpus;
  const line = (row) => html`<ul class="facts row-cells">
    ${review.numbers && html`<li class="quiet">Row ${review.numbers[row]} of the sheet</li>`}
    ${table.columns
      .filter((column) => column.asks && cellOf(column, row))
      .map(
        (column) =>
          html`<li><span class="quiet">${model.titleOf(column)}:</span> ${model.shown(column, cellOf(column, row))}</li>`,
      )}
    <li><${OtherReports} corpus=${corpus} row=${row} /></li>
    ${table.incident[row] === 1 && html`<li><a href=${toCheck(doc.id)}>Check these cells</a></li>`}
  </ul>`;
  return table.rows.filter((row) => table.id[row] === doc.id).map(line);
}

function Absent({ corpus, id }) {
  return html`<${Title}>This page has no document \u201c${id}\u201d<//>
    <p>${corpus.leftOut > 0 && html`It may be among the ${number(corpus.leftOut)} that are <a href="#about">left out</a>, which documents.jsonl has. `}See <a href="#documents">the documents here</a>.</p>`;
}

/** Where the parts start, each at a sentence, and where the last ends. */
function partsOf({ clauses }, { from, to, text }) {
  const edges = [0];
  for (let clause = from + 1; clause < to; clause++) {
    const start = clauses.sentenceStart[clause];
    if (start - edges.at(-1) > PART && start >= clauses.end[clause - 1]) edges.push(start);
  }
  return [...edges, text.length];
}

function Neighbours({ model, doc, listed, plain }) {
  const { rows } = selectDocuments(model, listed);
  const [at, { list, ...query }] = [rows.indexOf(doc), listed];
  const view = list in LISTS ? list : "documents";
  const place = view === "documents" ? at : LISTS[view](model, query).indexOf(doc.id);
  const back = link(view, {
    ...query,
    page: place < PAGE ? undefined : Math.floor(place / PAGE) + 1,
    here: view === "table" ? doc.id : undefined,
  });
  const to = (other, text, rel) =>
    other &&
    html`<a class="button" rel=${rel} href=${link("document", { ...listed, plain }, other.id)}>${text}</a>`;
  return html`<nav class="pages neighbours" aria-label="Other documents">
    <a class="button" href=${back}>The ${view === "table" ? "table" : "list"}</a>
    ${at >= 0 && html`${to(rows[at - 1], "Previous", "prev")}${to(rows[at + 1], "Next", "next")}<span class="quiet">${number(at + 1)} of ${number(rows.length)}</span>`}
  </nav>`;
}

function Events({ model, text, clauses: shown, chosen, choose }) {
  const { corpus } = model;
  const { clauses, args, words } = corpus;
  const relationOf = (row) => words.relation[args.relation[row]];
  const placeOf = (row) =>
    args.isSetting[row] && !relationOf(row).includes(".") ? "setting" : (PLACES[relationOf(row)] ?? "other");
  const entry = (row) => {
    const [slot, phrase, entity] = [
      model.slotOf(row),
      spaced(text.slice(args.start[row], args.end[row])),
      words.entity[args.entity[row]],
    ];
    const isResolved = entity && !phrase.toLowerCase().includes(entity.toLowerCase());
    return html`<li data-slot=${slot?.id}>
      ${placeOf(row) === "other" && html`<span class="quiet">${role(relationOf(row))}</span> `}
      ${isResolved ? html`${entity} <span class="quiet">(${phrase})</span>` : phrase}
      ${slot && html` <a class="tag" href=${link(slot.id)} title="Slot ${slot.id}: ${slot.name}">${slot.isNamed ? slot.name : slot.id.split(".")[1]}</a>`}
    </li>`;
  };
  const column = (name, place) => ({
    name,
    cell: (clause) => {
      const rows = argumentsOf(corpus, clause).filter((row) => placeOf(row) === place);
      rows.sort((a, b) => relationOf(a).includes(".") - relationOf(b).includes("."));
      return rows.length && html`<ul>${rows.map(entry)}</ul>`;
    },
  });
  const verb = (clause) => {
    const frame = model.frames[model.eventOf(clause).frame];
    return html`<button class="verb" title="Show it in the text" onClick=${() => choose(clause)}>${clauses.negated[clause] ? "not " : ""}${words.verb[clauses.verb[clause]]}</button>
      <${Doubt} doubt=${doubtOf(corpus, clause)} />
      ${" "}<a class="tag" href=${link(model.eventOf(clause).id)} title=${frame.name}>${frame === model.background ? "background" : frame.id}</a>`;
  };
  const columns = [
    column("Who", "who"),
    { name: "Did", kind: "did", cell: verb },
    column("To whom or what", "whom"),
    column("And", "other"),
    column("When, where", "setting"),
  ];
  const rowProps = (clause) => ({
    style: tint(model, model.eventOf(clause).frame),
    class: clause === chosen ? "chosen" : undefined,
  });
  return html`<${Table} label="Events" kind="events" columns=${columns.filter((column) => shown.some(column.cell))} rows=${shown} rowProps=${rowProps} />`;
}
