// The small parts that the views share.

import { asCsv, download } from "../files.js";
import { changed, link } from "../route.js";
import { useState } from "../vendor/hooks.js";
import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";
import { noun, number, several } from "../wording.js";

export const html = htm.bind(h);

export const PAGE = 50;

/** The style that gives an element its frame's colour. The background is grey. */
export function tint({ corpus }, frame) {
  return corpus.hues.has(frame)
    ? `--hue: ${corpus.hues.get(frame)}; --chroma: 0.14`
    : "--hue: 255; --chroma: 0.01";
}

export const Title = ({ children }) => html`<h1 tabindex="-1">${children}</h1>`;

/** A number, which leads to the rows that it counts. `of` follows it, and `about` is only spoken. */
export function Count({ n, to, of, about }) {
  const text = of ? several(n, of) : number(n);
  if (!n) return html`<span class="count none">${text}</span>`;
  return html`<a class="count" href=${to} aria-label=${about && `${text}: ${about}`}>${text}</a>`;
}

export function Member({ model, member, query }) {
  const isFrame = member.type === "frame";
  return html`<a class="member ${member.type}" style=${tint(model, member.frame)} href=${link(member.id, query)}>
    ${isFrame && html`<span class="id">${member.id}</span> `}${member.name}
  </a>`;
}

export const Bar = ({ share }) => html`<span class="bar"><i style="--share: ${share || 0}"></i></span>`;

/** Bars with labels and counts: [{ label, n, to, share? }]. Those `after` are always shown, and have no bar. */
export function Ranking({ items, first = 10, of, after = [] }) {
  const most = items.reduce((high, item) => Math.max(high, item.n), 1);
  const row = ({ label, n, to, about = label, isRest, share }) =>
    html`<li><span class="label">${label}</span>${share ? html`<span class="part">${share}</span>` : isRest ? html`<span />` : html`<${Bar} share=${n / most} />`}<${Count} n=${n} to=${to} about=${about} /></li>`;
  return html`<${More} items=${items} first=${first} of=${of}>${(shown) => html`<ol class="ranking">${[...shown, ...after].map(row)}</ol>`}<//>`;
}

export function Histogram({ items }) {
  const most = Math.max(...items.map((item) => item.n), 1);
  return html`<ol class="ranking histogram">${items.map(
    ({ label, n, to }) =>
      html`<li><span class="label">${label}</span><${Bar} share=${n / most} /><${Count} n=${n} to=${to} about=${label} /></li>`,
  )}</ol>`;
}

/** The first items, and the rest on request. */
export function More({ items, first, of, children: show }) {
  const [shown, setShown] = useState(first);
  const [left, step] = [items.length - shown, Math.max(shown, PAGE)];
  return html`${show(items.slice(0, shown))}
    ${left > 0 && html`<button class="more" onClick=${() => setShown(shown + step)}>Show ${left > step ? "more" : "the other"} ${noun(left, of)}</button>`}`;
}

/** Its content is made only once it is opened. */
export function Fold({ summary, open = false, children: content }) {
  const [isOpen, setOpen] = useState(open);
  return html`<details open=${isOpen} onToggle=${(event) => setOpen(event.target.open)}>
    <summary>${summary}</summary>${isOpen && content()}
  </details>`;
}

/** On a narrow screen each row becomes a card. A column is { name, head?, cell(row), kind? }. */
export function Table({ label, columns, rows, rowProps = () => ({}), after = () => null, kind = "" }) {
  return html`<div class="scroll" role="region" aria-label=${label} tabindex="0"><table class=${kind}>
    <thead><tr>${columns.map((column) => html`<th scope="col" class=${column.kind} aria-sort=${column.sort}>${column.head ?? column.name}</th>`)}</tr></thead>
    <tbody>${rows.map(
      (row) =>
        html`<tr ...${rowProps(row)}>${columns.map(
          (column) =>
            html`<td class=${column.kind} data-label=${column.name} style=${column.style?.(row)}>${column.cell(row) || null}</td>`,
        )}</tr>${after(row)}`,
    )}</tbody>
  </table></div>`;
}

export function Pages({ route, items, size = PAGE, children: show }) {
  const last = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(Math.max(Number.parseInt(route.query.page, 10) || 1, 1), last);
  const to = (wanted, text, rel) =>
    html`<a class="button" rel=${rel} href=${changed(route, { page: wanted })}>${text}</a>`;
  return html`${items.length > 0 && show(items.slice((page - 1) * size, page * size))}
    ${
      last > 1 &&
      html`<nav class="pages" aria-label="Pages">
      ${page > 1 && [to(1, "First"), to(page - 1, "Previous", "prev")]}
      <span>Page ${page} of ${number(last)}</span>
      ${page < last && [to(page + 1, "Next", "next"), to(last, "Last")]}
    </nav>`
    }`;
}

/** The size of a list. `count` is in the whole corpus, where that is known, and `file` has all the rows. */
export function Found({ model, rows, count, of, file }) {
  const held = several(model.corpus.documents.length, "text");
  const more = html` The others are in ${file}, beside this file. <a href="#about">What is left out?</a>`;
  return html`<p class="found" role="status"><b>${several(count ?? rows.length, of)}</b>
    ${
      count === undefined
        ? html` in the ${held} that this page holds. The other texts are not searched or filtered here. <a href="#about">What is left out?</a>`
        : count > rows.length &&
          html` in the whole corpus. This page holds ${number(rows.length)} of them.${more}`
    }
  </p>`;
}

/** Says so, if what follows is counted in only some of the texts. */
export const Held = ({ corpus }) =>
  corpus.leftOut > 0 &&
  html`<p class="quiet">Counted in the ${several(corpus.documents.length, "text")} that this page holds.</p>`;

/** The filters in force, each of which can be taken off: [[keys, text]]. */
export function Filters({ route, filters }) {
  const without = (keys) => changed(route, Object.fromEntries(keys.map((key) => [key, undefined])));
  const shown = filters.filter(([keys]) => keys[0] in route.query);
  return (
    shown.length > 0 &&
    html`<ul class="filters">${shown.map(
      ([keys, text]) =>
        html`<li><a href=${without(keys)} aria-label="Remove the filter ${text}">${text} <b>\u00d7</b></a></li>`,
    )}</ul>`
  );
}

export const Download = ({ name, rows }) =>
  html`<button class="download" onClick=${() => download(name, asCsv(rows()))}>Download these as CSV</button>`;

/** Choices are [value, text]. */
export function Choice({ label, value, choices, onChange }) {
  return html`<label class="field">${label}<select value=${value} onChange=${(event) => onChange(event.target.value)}>
    ${choices.map(([choice, text]) => html`<option value=${choice}>${text}</option>`)}
  </select></label>`;
}

export const nameOf = (model, id) => model.find(id)?.name ?? id;
