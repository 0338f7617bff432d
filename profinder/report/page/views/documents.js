// A list of documents: searched, filtered, and divided by frame and by column.

import { total } from "../model.js";
import { changed, link } from "../route.js";
import { leftOutOf, searchOf, selectDocuments } from "../select.js";
import { labelOf, usefulFacets } from "./crossing.js";
import {
  Count,
  Download,
  Filters,
  Fold,
  Found,
  html,
  Member,
  More,
  nameOf,
  Pages,
  Ranking,
  Title,
} from "./parts.js";
import { matched } from "./text.js";

const [BEFORE, SNIPPET] = [70, 240];

export function Documents({ model, route }) {
  const { corpus } = model;
  const { query } = route;
  const found = selectDocuments(model, query);
  const search = searchOf(corpus, query.search);
  const filters = [
    [["search"], `search: ${query.search}`],
    [["frame"], `frame: ${nameOf(model, query.frame)}`],
    [["first", "then"], `${nameOf(model, query.first)} before ${nameOf(model, query.then)}`],
    ...corpus.facets.map(({ key, name }) => [[key], `${name}: ${query[key]}`]),
  ];
  const cells = (doc, values = new Map(doc.metadata)) => [
    doc.id,
    doc.text,
    ...corpus.columns.map((name) => values.get(name)),
  ];
  const table = () => [["doc_id", "text", ...corpus.columns], ...found.rows.map((doc) => cells(doc))];
  const item = (doc) => html`<li>
    <h2><a href=${link("document", { ...query, page: undefined }, doc.id)}>${marked(titleOf(doc), search)}</a>
      ${doc.title && html` <span class="quiet">${marked(doc.id, search)}</span>`}</h2>
    <p>${snippet(doc, search)}</p>
  </li>`;
  return html`<${Title}>Documents<//>
    <${Filters} route=${route} filters=${filters} />
    <div class="controls"><${Found} model=${model} ...${found} of="document" file="documents.jsonl" /><${Download} name="documents.csv" rows=${table} /></div>
    ${search && html`<${Related} model=${model} words=${query.search} search=${search} />`}
    <div class="faceted">
      <div>
        ${!found.rows.length && html`<p>Nothing matches. Search finds whole words and their plurals. Try <code>ladd*</code> for the start of a word, or take a filter off.</p>`}
        <${Pages} route=${route} items=${found.rows}>${(rows) => html`<ol class="list hits">${rows.map(item)}</ol>`}<//>
      </div>
      ${found.rows.length > 0 && html`<${Facets} model=${model} route=${route} rows=${found.rows} />`}
    </div>`;
}

export const titleOf = ({ title, id }) => title ?? (/^\d+$/.test(id) ? `Document ${id}` : id);
export const marked = (text, search) => matched(text, search?.matches(text) ?? []);

/** Around the first match, which may be in another column. */
function snippet({ text: whole, title, metadata }, search) {
  const fields = [["", whole], ...metadata.filter(([, value]) => value !== title)];
  const [name, text] = fields.find(([, value]) => search?.matches(value).length) ?? fields[0];
  const matches = search?.matches(text) ?? [];
  const first = matches[0]?.[0] ?? 0;
  const from = first > BEFORE ? Math.min(text.indexOf(" ", first - BEFORE) + 1 || first, first) : 0;
  const space = text.indexOf(" ", from + SNIPPET);
  const to = Math.min(space < 0 ? text.length : space, from + 2 * SNIPPET);
  return [
    name && `${name}: `,
    from > 0 && "\u2026 ",
    matched(text, matches, from, to),
    to < text.length && " \u2026",
  ];
}

/** The verbs, frames and slots that the words name. A verb leads to all its forms, in the background too. */
function Related({ model, words, search }) {
  const { corpus } = model;
  const wanted = words.trim().toLowerCase();
  const verb = corpus.words.verb.indexOf(wanted);
  const rows =
    verb < 0
      ? []
      : model.events.flatMap((event) => event.rows.filter((row) => corpus.clauses.verb[row] === verb));
  const members = model.content
    .flatMap((frame) => [frame, ...frame.slots])
    .filter((member) => member.id.toLowerCase() === wanted || search.matches(member.name).length)
    .sort((a, b) => b.count - a.count);
  return html`
    ${rows.length > 0 && html`<p class="related">\u201c${wanted}\u201d in any form is the word of <${Count} n=${total(corpus.clauses, rows)} of="event" to=${link("events", { verb: wanted })} />.</p>`}
    ${members.length > 0 && html`<p class="related">Frames and slots of that name: ${members.slice(0, 6).map((member) => html`<${Member} model=${model} member=${member} /> `)}</p>`}`;
}

function Facets({ model, route, rows }) {
  const { corpus } = model;
  const list = (key, counts, value, label) => {
    const items = counts
      .map((held, at) => {
        const query = { [key]: value(at) };
        const n = value(at) === undefined ? 0 : held + (leftOutOf(model, { ...route.query, ...query }) ?? 0);
        return { label: label(at), n, to: changed(route, query) };
      })
      .filter((entry) => entry.n)
      .sort((a, b) => b.n - a.n);
    return html`<${Ranking} items=${items} first=${8} of="value" />`;
  };
  const byFrame = () => {
    const counts = model.frames.map(() => 0);
    for (const doc of rows) for (const frame of model.framesOf[doc.at]) counts[frame]++;
    const id = (at) => (model.content.includes(model.frames[at]) ? model.frames[at].id : undefined);
    return list("frame", counts, id, (at) => model.frames[at].name);
  };
  const byValue = (facet) => () => {
    const { key, labels } = corpus.facets[facet];
    const counts = labels.map(() => 0);
    for (const doc of rows) counts[doc.facets[facet]]++;
    return list(
      key,
      counts,
      (at) => labels[at],
      (at) => labelOf(corpus, facet, at),
    );
  };
  const open = usefulFacets(corpus).filter((at) => !(corpus.facets[at].key in route.query));
  return html`<aside aria-label="Narrow the list">
    ${!route.query.frame && html`<${Fold} summary="Frame" open>${byFrame}<//>`}
    <${More} items=${open} first=${6} of="column">${(shown) => shown.map((at) => html`<${Fold} key=${at} summary=${corpus.facets[at].name} open=${at === open[0]}>${byValue(at)}<//>`)}<//>
  </aside>`;
}
