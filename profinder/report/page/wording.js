// Plain words for what the parser and the model call by other names.

import { AGE, MONTH } from "./bins.js";

const digits = new Intl.NumberFormat("en");
export const number = (count) => digits.format(count);
export const percent = (share) => `${Math.round(100 * share)}%`;
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
export const amount = (size) => (Math.abs(size) < 100 ? rounded.format(size) : number(Math.round(size)));
export const noun = (count, word) => (count === 1 ? word : `${word}s`);
export const several = (count, word) => `${number(count)} ${noun(count, word)}`;
export const spaced = (text) => text.replace(/\s+/g, " ").trim();

const ROLES = {
  nsubj: "done by",
  poss: "whose",
  dobj: "done to",
  iobj: "to",
  attr: "is",
  compound: "of",
  npadvmod: "how much or when",
  source: "according to",
};

const SAME = { off: "from", "off of": "from", out: "from", "out of": "from", onto: "on", upon: "on" };

export const MINOR_ROLES = ["detail", "also"];

/** What an argument is to its verb, as in "from". One inside another argument is a detail of that. */
export function role(relation) {
  const [outer, inner] = relation.split(".");
  if (inner) return inner === "age" ? "aged" : "detail";
  return outer.startsWith("prep_")
    ? preposition(outer.slice("prep_".length).replaceAll("_", " "))
    : (ROLES[outer] ?? "also");
}

/** Prepositions of one meaning give one role: who fell off a roof fell from it. */
export const preposition = (word) => (Object.hasOwn(SAME, word) ? SAME[word] : word);

/** The argument's place as a gap, as in "fall from ___". */
export function gap(verb, relation) {
  const [outer, inner] = relation.split(".");
  const blank = inner ? "(\u2026 ___ \u2026)" : "___";
  if (outer === "nsubj" || outer === "compound") return `${blank} ${verb}`;
  if (outer === "poss") return `${blank}\u2019s ${verb}`;
  return outer.startsWith("prep_") ? `${verb} ${role(outer)} ${blank}` : `${verb} ${blank}`;
}

export const unitName = (unit) =>
  ({ [MONTH]: "Dates", [AGE]: "Ages", "": "Plain numbers" })[unit] ?? `Values in ${unit}`;

export const DOUBTS = {
  negated: "the text says that it did not happen",
  possible: "it may happen, or might have",
  planned: "somebody meant to do it",
  averted: "it failed, was prevented, or only nearly happened",
  denied: "somebody denies it",
};
