// What the words and marks mean, and which texts the page leaves out.

import { DOUBTS, number, several } from "../wording.js";
import { Count, Fold, html, Title } from "./parts.js";
import { Doubt, Legend } from "./text.js";

const TERMS = {
  Frame:
    "A scenario that recurs in the texts. It is named after its most telling words, until you rename it. A document has a frame if it fills one of the frame's slots.",
  Event:
    "Something that happens in a frame, told by a verb or by a noun such as \u201ccrash\u201d. Each telling counts once.",
  Slot: "A role in a frame, such as the person who falls, or the thing fallen from. A filler is who or what has that role in one sentence. A pronoun counts as what it stands for.",
  Script:
    "A frame's events, in the order in which the texts first mention them. News often tells the outcome first.",
  Row: "One incident. A document has a second only if it reports a second. What didn't happen is left out, unless the run asked for it.",
  Kind: "The frame that a document is mainly about. Each document has one.",
  Audit: "Rows that are drawn at random, for you to check. The quality and the totals' margins rest on them.",
  Role: "A verb with a place beside it, such as \u201cfall from\u201d.",
  Background: "Events that are common to all frames, such as saying. They show in grey.",
};
const SEARCHES = {
  "ladder roof":
    "Both words, whole, in the text, the id or any of your columns. A noun finds its plural, and a verb its forms",
  '"fell from"': "The phrase",
  "scaffold*": "Any word that starts so",
  "roof OR stairs": "Either",
  "ladder NOT roof": "Without this word, as with -roof",
};
const KEYS = {
  "/": "Search",
  "j, k": "The next or the previous document, or page of a list",
  t: "The table's rows",
  Tab: "From the heading, where each view starts",
};

const terms = (all, Term) =>
  html`<dl class="terms">${Object.entries(all).map(([key, text]) => html`<dt><${Term}>${key}<//></dt><dd>${text}</dd>`)}</dl>`;

export function About({ model: { corpus } }) {
  const licences = () =>
    [...document.getElementById("licences").content.children].map(
      (licence) => html`<pre>${licence.textContent}</pre>`,
    );
  return html`<${Title}>Reading this report<//>
    <section><h2>Which texts it holds</h2><${Holdings} corpus=${corpus} /></section>
    <section><h2>Words</h2>${terms(TERMS, "b")}<p>It was all found without labels, so check what matters against its sentences. See <a href="#learning">how the model was learned</a>.</p></section>
    <section><h2>Marks</h2><${Legend} />${terms(DOUBTS, ({ children }) => html`<${Doubt} doubt=${children} />`)}</section>
    <section><h2>Search</h2>${terms(SEARCHES, "code")}</section>
    <section><h2>Keys and links</h2>${terms(KEYS, "kbd")}<p>The address holds the view, with its search, filters and <a href="#edits">edits</a>. Send a colleague this file, and the address from its # on.</p></section>
    <${Fold} summary="Licences of dagre, htm and Preact, which this page contains">${licences}<//>`;
}

function Holdings({ corpus: { size, leftOut, documents, megabytes, tooLong, digits } }) {
  const all = html`<${Count} n=${size} of="document" to="#documents" />`;
  if (!leftOut) return html`<p>It holds the whole corpus: ${all}.</p>`;
  return html`<p>Its counts are of all ${all}, where it doesn't say otherwise. To stay under ${megabytes} MB it holds ${number(documents.length)} of them, spread evenly through the corpus, and leaves out ${number(leftOut)}. Those can't be opened, searched or downloaded here. The tables beside this file have them all.</p>
    ${tooLong.count > 0 && html`<p>Among them ${tooLong.count === 1 ? "is" : "are"} ${several(tooLong.count, "text")} of over ${number(tooLong.characters)} characters: ${tooLong.ids.join(", ")}${tooLong.count > tooLong.ids.length && ", and more"}.</p>`}
    ${digits && html`<p>A slot's rarest fillers are counted together, and its numbers are rounded down.</p>`}
    <p>For a page that holds more, run <code>profinder extract</code> with <code>output.report_mb=${Math.min(100, Math.ceil((1.2 * megabytes * size) / (documents.length || 1)))}</code>.</p>`;
}
