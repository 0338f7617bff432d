// Text with its events, fillers and matches marked.

import { pieces } from "../marks.js";
import { link } from "../route.js";
import { doubtOf } from "../select.js";
import { DOUBTS } from "../wording.js";
import { html, tint } from "./parts.js";

export function range(from, to) {
  return Array.from({ length: to - from }, (_, at) => from + at);
}

/** A few of the table's held rows among these, at even steps. */
export function someOf(table, rows, most = 5) {
  const held = rows.filter((row) => row < table.held);
  return held.filter((_, at) => at % Math.ceil(held.length / most) === 0);
}

export const argumentsOf = ({ clauses }, clause) =>
  range(clauses.firstArgument[clause], clauses.firstArgument[clause + 1]);

export function Doubt({ doubt }) {
  const meaning = doubt.split(", ").map((name) => DOUBTS[name]);
  return doubt && html` <span class="doubt" title=${meaning.join("; ")}>${doubt}</span>`;
}

/** A stretch of text, with the `matches` that fall in it. */
export function matched(text, matches, from = 0, to = text.length) {
  const found = [];
  let at = from;
  for (const [start, end] of matches) {
    if (end <= at || start >= to) continue;
    found.push(
      text.slice(at, Math.max(at, start)),
      html`<mark class="match">${text.slice(Math.max(at, start), Math.min(end, to))}</mark>`,
    );
    at = Math.min(end, to);
  }
  return [...found, text.slice(at, to)];
}

/** Marks these `clauses`, and their arguments or only `rows`. A click on a mark passes its clause to `onChoose`. */
export function Marked({ model, text, from, to, clauses: shown, rows, matches = [], chosen, onChoose }) {
  const { corpus } = model;
  const { clauses, args } = corpus;
  const triggers = shown.map((clause) => ({
    clause,
    member: model.eventOf(clause),
    start: clauses.start[clause],
    end: clauses.end[clause],
  }));
  const fillers = (rows ?? shown.flatMap((clause) => argumentsOf(corpus, clause)))
    .filter((row) => model.slotOf(row))
    .map((row) => {
      const [start, end, headStart, headEnd] = [args.start, args.end, args.headStart, args.headEnd].map(
        (column) => column[row],
      );
      return { clause: args.clause[row], member: model.slotOf(row), start, end, headStart, headEnd };
    })
    .sort((a, b) => (a.member.frame === corpus.background) - (b.member.frame === corpus.background));
  return pieces(from, to, triggers, fillers, (at) => /\s/.test(text[at])).map(({ start, end, claims }) => {
    const content = matched(text, matches, start, end);
    if (!claims.length) return content;
    const [{ clause, member }] = claims;
    const doubt = member.type === "event" ? doubtOf(corpus, clause) : "";
    const classes = [
      member.type,
      doubt.includes("negated") && "negated",
      claims.some((claim) => claim.clause === chosen) && "chosen",
    ];
    return html`<mark class=${classes.filter(Boolean).join(" ")} style=${tint(model, member.frame)}
      data-label=${doubt || (member.type === "slot" && member.isNamed ? member.name : undefined)}
      title=${claims.map((claim) => `${claim.member.type} ${claim.member.id}: ${claim.member.name}`).join("\n")}
      onClick=${onChoose && (() => onChoose(clause))}>${content}</mark>`;
  });
}

export const sentenceOf = ({ clauses, documents }, clause) =>
  documents[clauses.document[clause]].text.slice(clauses.sentenceStart[clause], clauses.sentenceEnd[clause]);

export function Sentence({ model, clause, rows, listed }) {
  const { clauses, documents } = model.corpus;
  const doc = documents[clauses.document[clause]];
  return html`<p class="sentence">
    <${Marked} model=${model} text=${doc.text} from=${clauses.sentenceStart[clause]} to=${clauses.sentenceEnd[clause]} clauses=${[clause]} rows=${rows} />
    ${" "}<a class="source" href=${link("document", { ...listed, at: clause - doc.from }, doc.id)}>${/^\d+$/.test(doc.id) && "doc.\u00a0"}${doc.id}</a>
  </p>`;
}

export const Legend = () =>
  html`<ul class="legend" aria-label="Legend">
    <li><mark class="event">fell</mark> an event</li>
    <li><mark class="slot">the ladder</mark> fills a slot</li>
    <li><mark class="event negated" data-label="negated">wore</mark> did not happen</li>
    <li>Colours are frames, and grey is the background. <a href="#about">More</a></li>
  </ul>`;
