// A list of documents: searched, and filtered by the table's columns or by a frame.

import { link } from "../route.js";
import { searchOf, selectDocuments } from "../select.js";
import { Download, Filters, Found, html, nameOf, Pages, Title } from "./parts.js";
import { Related } from "./roles.js";
import { choosing, tableFilters } from "./table.js";
import { matched } from "./text.js";

const [BEFORE, SNIPPET] = [70, 240];

export function Documents({ session, model, route }) {
  const { corpus } = model;
  const { query } = route;
  const found = selectDocuments(model, query);
  const search = searchOf(corpus, query.search);
  const filters = [
    ...tableFilters(model, query),
    [["frame"], `frame: ${nameOf(model, query.frame)}`],
    [["first", "then"], `${nameOf(model, query.first)} before ${nameOf(model, query.then)}`],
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
    ${search && html`<${Related} session=${session} model=${model} route=${route} />`}
    ${!query.frame && !query.first && html`<p><a href=${link("table", choosing(query))}>Count and filter these in the table</a></p>`}
    ${!found.rows.length && html`<p>Nothing matches. Search finds whole words and their forms. Try <code>ladd*</code> for the start of a word, or take a filter off.</p>`}
    <${Pages} route=${route} items=${found.rows}>${(rows) => html`<ol class="list hits">${rows.map(item)}</ol>`}<//>`;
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
