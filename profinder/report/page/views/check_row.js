// One row's cells beside its text, to accept, correct or empty.

import { cellOf, isTyped } from "../table.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { spaced } from "../wording.js";
import { html } from "./parts.js";
import { matched } from "./text.js";

const AMOUNTS = ["count", "measure", "money"];
const KEYS = [
  ["Enter", "accept, and go on"],
  ["typing", "correct"],
  ["Delete, Enter", "not stated"],
  ["Shift+Enter", "accept the rest of the row"],
  ["\u2191 \u2193", "another cell"],
  ["Alt+1", "take an offer"],
  ["Esc", "take back"],
];

/** The value with each label whole, if its start tells which is meant. */
function completed({ asks: { labels }, separator }, text) {
  const whole = (part) => {
    const fitting = labels.filter((label) => label.toLowerCase().startsWith(part.toLowerCase()));
    return (
      fitting.find((label) => label.length === part.length) ?? (fitting.length === 1 ? fitting[0] : part)
    );
  };
  const parts = (separator ? text.split(";") : [text]).map(spaced).filter(Boolean);
  return labels.length ? parts.map(whole).join(separator ?? "") : spaced(text);
}

/** Why a value looks like a slip, or "". */
function doubtOf({ asks: { labels, type }, separator }, value, isSelected) {
  const parts = separator ? value.split(separator) : [value];
  if (value && labels.length && !parts.every((part) => labels.includes(part)))
    return "That is none of this column's labels.";
  return value && AMOUNTS.includes(type) && !isSelected && !/\d/.test(value)
    ? "That has no number in digits."
    : "";
}

export function RowChecker({ checks, model, row, columns, first, onChange, onDone }) {
  const { table, byDocId } = model.corpus;
  const doc = byDocId.get(table.id[row]);
  const open = (from) => columns.findIndex((column, at) => at >= from && !checks.isDone(row, column));
  const [at, setAt] = useState(() => {
    const asked = columns.findIndex(({ title }) => title === first);
    return asked < 0 ? Math.max(open(0), 0) : asked;
  });
  // What stands in the current cell's field and is not yet kept: { text, isSelected, doubt }.
  const [draft, setDraft] = useState();
  const [root, column] = [useRef(), columns[at]];
  const focus = (index = at) => {
    const field = root.current.querySelectorAll(".cells input")[index];
    field?.focus({ preventScroll: index === 0 });
    field?.select();
  };
  useLayoutEffect(() => {
    focus();
    const [text, mark] = [".text", ".text mark"].map((part) => root.current.querySelector(part));
    if (mark && (mark.offsetTop < text.scrollTop || mark.offsetTop > text.scrollTop + text.clientHeight - 40))
      text.scrollTop = mark.offsetTop - 80;
  }, [at]);
  if (!column) return null;

  /** Keeps the field's value, unless it looks like a slip and hasn't been insisted on. */
  const keep = (given = draft) => {
    const value = given ? completed(column, given.text) : checks.valueOf(row, column);
    const doubt = given && !given.doubt && doubtOf(column, value, given.isSelected);
    setDraft(doubt ? { ...given, doubt } : undefined);
    if (!doubt && (given || !checks.isDone(row, column))) checks.set(row, column, value, given?.isSelected);
    if (!doubt) onChange();
    return !doubt;
  };
  const moveTo = (next) =>
    next !== at && columns[next] && (!draft || (!draft.doubt && keep())) && setAt(next);
  const accept = (given, isRestToo) => {
    if (!keep(given)) return;
    for (const other of isRestToo ? columns : [])
      if (!checks.isDone(row, other)) checks.set(row, other, cellOf(other, row));
    const next = [open(at + 1), open(0)].find((index) => index >= 0);
    if (next === undefined) onDone();
    else setAt(next);
  };
  const takeBack = () => {
    if (!draft) checks.set(row, column, undefined);
    setDraft(undefined);
    onChange();
  };
  const offers = table.offers[row].filter(([place]) => place === column.place);
  const onKeyDown = (event) => {
    const offer = event.altKey && offers[/^Digit(\d)$/.exec(event.code)?.[1] - 1];
    const action = offer
      ? () => accept({ text: offer[1] })
      : {
          Enter: () => accept(draft, event.shiftKey),
          ArrowDown: () => moveTo(at + 1),
          ArrowUp: () => moveTo(at - 1),
          Escape: takeBack,
        }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  };
  const onSelect = ({ currentTarget }) => {
    const selection = getSelection();
    const text = currentTarget.contains(selection.anchorNode) && spaced(String(selection));
    if (text) setDraft({ text, isSelected: true });
    if (text) root.current.querySelectorAll(".cells input")[at].focus({ preventScroll: true });
  };
  const written = (table.spans[row] ?? [])
    .filter(([place]) => place === column.place)
    .map((span) => span.slice(1, 3));
  const spans = (written.length ? written : offers.map((offer) => offer.slice(2, 4))).map((span) =>
    span.map(doc.unit),
  );
  const cell = (one, index) => {
    const isCurrent = index === at;
    return html`<li class=${[isCurrent && "current", checks.isDone(row, one) && "done"].filter(Boolean).join(" ")}>
      <label><b>${model.titleOf(one)}</b> <span class="quiet small">${one.asks.question}</span>
        <input value=${isCurrent && draft ? draft.text : checks.valueOf(row, one)} placeholder="not stated" autocomplete="off"
          onFocus=${() => moveTo(index)} onKeyDown=${onKeyDown} onInput=${({ target }) => setDraft({ text: target.value })}
          onBlur=${({ relatedTarget }) => isCurrent && draft && !draft.isSelected && !draft.doubt && !root.current.contains(relatedTarget) && keep()} /></label>
      <span class="state small">${stateOf(checks, row, one)}</span>
      ${isCurrent && html`<${Choices} column=${column} draft=${draft} offers=${offers} accept=${accept} takeBack=${checks.get(row, one) && takeBack} />`}
    </li>`;
  };
  return html`<div class="checker" ref=${root}>
    <p class="text" tabindex="0" role="region" aria-label="The text" onPointerUp=${onSelect}>${matched(
      doc.text,
      spans.sort((a, b) => a[0] - b[0]),
    )}</p>
    <div><ol class="list cells">${columns.map(cell)}</ol>
      <ul class="legend">${KEYS.map(([key, text]) => html`<li><kbd>${key}</kbd> ${text}</li>`)}<li>Or select words in the text.</li></ul></div>
  </div>`;
}

function stateOf(checks, row, column) {
  const { table } = checks.corpus;
  const [check, was] = [checks.get(row, column), cellOf(column, row)];
  if (check)
    return check.value === was
      ? "\u2713 accepted"
      : `\u2713 ${check.value ? "corrected" : "emptied"}; it was ${was || "empty"}`;
  if (isTyped(table, column, row)) return "\u2713 typed";
  if (checks.isMoot(row, column)) return "not needed, as the text is turned down";
  const isUnread = (screen) => screen.asks.passes && !screen.asks.passes.includes(cellOf(screen, row));
  if (!was && !column.asks.passes && checks.columns.some(isUnread))
    return "not read, as the text was turned down: type it if it is stated";
  const chances = (table.spans[row] ?? []).filter(([place]) => place === column.place).map((span) => span[3]);
  return chances.length ? `a guess, ${Math.min(...chances)}% sure` : was ? "a guess" : "nothing was found";
}

const MOST_LABELS = 12;

function Choices({ column, draft, offers, accept, takeBack }) {
  const typed = spaced(draft?.text.split(";").at(-1) ?? "").toLowerCase();
  const labels = column.asks.labels.filter(
    (label) => label.toLowerCase().includes(typed) && !offers.some(([, value]) => value === label),
  );
  const before = column.separator && draft ? draft.text.replace(/[^;]*$/, "") : "";
  const choice = (text, shown) =>
    html`<button tabindex="-1" onClick=${() => accept({ text })}>${shown}</button>`;
  return html`${draft?.doubt && html`<p class="note" role="alert">${draft.doubt} Press Enter again to keep it.</p>`}
    <div class="controls choices">
      <button tabindex="-1" onClick=${() => accept(draft)}>Accept</button>${choice("", "Not stated")}
      ${takeBack && html`<button tabindex="-1" onClick=${takeBack}>Take back</button>`}
      ${offers.map(([, value, , , percent], at) => choice(value, html`<kbd>${at + 1}</kbd> ${value} <span class="quiet">${percent}%</span>`))}
      ${labels.slice(0, MOST_LABELS).map((label) => choice(before + label, label))}
      ${labels.length > MOST_LABELS && html`<span class="quiet small">Type to find the other ${labels.length - MOST_LABELS} labels.</span>`}
    </div>`;
}
