// Search by whole words. A scan answers as fast as a person types, where an index would take seconds to build.

const IN_A_WORD = /[\p{L}\p{N}\p{M}]/u;
const ACCENTS = "[\\u0300-\\u036f]*";
const APART = "\n\0\n"; // Between fields, so that no phrase runs from one into the next.
const OPERATORS = ["or", "|", "and", "not"];
const PLURALS = [
  [/(s|x|z|ch|sh|o)$/, "$1es"],
  [/([^aeiou])y$/, "$1ies"],
  [/fe?$/, "ves"],
  [/man$/, "men"],
  [/sis$/, "ses"],
  [/^child$/, "children"],
  [/^person$/, "people"],
  [/^(f|t|g)oo(t|th|se)$/, "$1ee$2"],
  [/^(m|l)ouse$/, "$1ice"],
];

/** In lower case, without accents or curly apostrophes, and of the same length. */
export function folded(text) {
  const plain = (letter) => (letter === "\u2019" ? "'" : letter.normalize("NFD")[0]);
  return text.replace(/[\u00c0-\u024f\u1e00-\u1eff\u2019]/g, plain).toLowerCase();
}

function plurals(word) {
  if (word.length < 3 || !/[a-z]$/.test(word)) return [];
  const others = PLURALS.filter(([end]) => end.test(word)).map(([end, plural]) => word.replace(end, plural));
  return word.endsWith("s") ? others : [`${word}s`, ...others];
}

/** A word, its plurals, its singular if that is one of the corpus's nouns, and its forms as a verb. */
function forms(word, nouns, verbs) {
  const singulars = [...nouns].filter((noun) => noun[0] === word[0] && plurals(noun).includes(word));
  return [word, ...plurals(word), ...singulars, ...(verbs?.get(word) ?? [])].sort(
    (a, b) => b.length - a.length,
  );
}

const pattern = (word) =>
  [...word]
    .map((letter) => letter.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&") + (/[a-z]/.test(letter) ? ACCENTS : ""))
    .join("");

/** Every word must be there: `ladder`, `"fell from"`, `scaffold*`, `roof OR stairs`, but not `-roof` or `NOT roof`. Undefined if there is none. */
export function parsed(words, nouns = new Set(), verbs = undefined) {
  const terms = [];
  let operator;
  const typed = folded(words.normalize("NFC")).replace(/[\u201c\u201d\u201e]/g, '"');
  const found = [...typed.matchAll(/(-(?!\d))?(?:"([^"]*)"?|([^\s"+]+))/g)];
  for (const [at, [, minus, phrase, word]] of found.entries()) {
    // At the end of the search, and "or" or "and" at its start, it is a word like any other.
    if (!minus && OPERATORS.includes(word) && at < found.length - 1 && (terms.length || word === "not")) {
      operator = word;
      continue;
    }
    const bare = word?.replace(/^[(,;]+|[*),;:?!.]+$/g, "");
    const parts = (phrase ?? bare).split(/\s+/).filter(Boolean);
    if (!parts.length) continue;
    const isOpen = word?.endsWith("*");
    const source =
      word && !isOpen ? forms(bare, nouns, verbs).map(pattern).join("|") : parts.map(pattern).join("[\\s-]+");
    const choice = { isOpen, expression: new RegExp(source, "g") };
    if (["or", "|"].includes(operator) && !minus) terms.at(-1).choices.push(choice);
    else terms.push({ isExcluded: Boolean(minus) || operator === "not", choices: [choice] });
    operator = undefined;
  }
  return terms.length ? new Search(terms) : undefined;
}

function* spans({ expression, isOpen }, text) {
  const joins = (at) => IN_A_WORD.test(text[at - 1] ?? "") && IN_A_WORD.test(text[at] ?? "");
  for (const match of text.matchAll(expression)) {
    let end = match.index + match[0].length;
    while (isOpen && joins(end)) end++;
    if (!joins(match.index) && !joins(end)) yield [match.index, end];
  }
}

class Search {
  constructor(terms) {
    this.terms = terms;
  }

  /** For each document, 0 if it doesn't match. More matches score higher, and one in its title most. */
  among({ text, starts, bodies, ends }, isTextAlone) {
    if (this.scores && this.isTextAlone === isTextAlone) return this.scores;
    this.isTextAlone = isTextAlone;
    this.scores = new Float64Array(bodies.length).fill(1);
    for (const term of this.terms) {
      const hits = new Float64Array(bodies.length);
      for (const choice of term.choices) {
        let at = 0;
        for (const [start] of spans(choice, text)) {
          while (start >= starts[at + 1]) at++;
          if (!isTextAlone || (start >= bodies[at] && start < ends[at]))
            hits[at] += start < bodies[at] ? 5 : 1;
        }
      }
      hits.forEach((count, index) => {
        this.scores[index] *= term.isExcluded ? count === 0 : Math.log1p(count);
      });
    }
    return this.scores;
  }

  /** The matches in one text, in order. */
  matches(text) {
    const plain = folded(text);
    const wanted = this.terms.filter((term) => !term.isExcluded);
    return wanted
      .flatMap((term) => term.choices.flatMap((choice) => [...spans(choice, plain)]))
      .sort((a, b) => a[0] - b[0]);
  }
}

/** All the documents end to end, each as its id and title, its text, and its other columns. */
export function searchable(corpus) {
  if (!corpus.searchable) {
    const [parts, starts, bodies, ends] = [[], [0], [], []];
    for (const { id, title, text, metadata } of corpus.documents) {
      const head = [id, title ?? "", ""].join(APART);
      const others = metadata.map(([, value]) => value).filter((value) => value !== title);
      parts.push(folded(head + [text, ...others, ""].join(APART)));
      bodies.push(starts.at(-1) + head.length);
      ends.push(bodies.at(-1) + text.length);
      starts.push(starts.at(-1) + parts.at(-1).length);
    }
    corpus.searchable = { text: parts.join(""), starts, bodies, ends };
  }
  return corpus.searchable;
}
