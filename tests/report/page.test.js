// The page's modules that need no browser.

import assert from "node:assert/strict";
import test from "node:test";
import { bins, MONTH } from "../../profinder/report/page/bins.js";
import { applied, asYaml } from "../../profinder/report/page/edits.js";
import { asCsv } from "../../profinder/report/page/files.js";
import { pieces } from "../../profinder/report/page/marks.js";
import { address, routeOf } from "../../profinder/report/page/route.js";
import { parsed } from "../../profinder/report/page/search.js";
import { filtered, sorted, unpackedTable } from "../../profinder/report/page/table.js";

function found(words, text, nouns = []) {
  return parsed(words, new Set(nouns))
    .matches(text)
    .map(([start, end]) => text.slice(start, end));
}

test("search takes whole words, in any case, accent or number", () => {
  assert.deepEqual(found("ear", "Ears, a year, the ear's lobe, earth"), ["Ears", "ear"]);
  assert.deepEqual(found("foot knife city", "feet knives cities"), ["feet", "knives", "cities"]);
  assert.deepEqual(found("ladders news", "a new ladder", ["ladder"]), ["ladder"]);
  assert.deepEqual(found("cafe istanbul", "\u0130stanbul CAF\u00c9 cafe\u0301"), [
    "\u0130stanbul",
    "CAF\u00c9",
    "cafe\u0301",
  ]);
  assert.deepEqual(found("\u201cfell from\u201d", "fell\n  from, fell off from"), ["fell\n  from"]);
  assert.deepEqual(found("scaff* don't $5 (a)", "scaffolds don\u2019t $5 $50 a"), [
    "scaffolds",
    "don\u2019t",
    "$5",
    "a",
  ]);
  assert.deepEqual(found("a or b and c NOT d", "a or b and c not d"), ["a", "b", "c"]);
  assert.deepEqual(found("or", "a or b"), ["or"]);
  assert.equal(parsed(' "" * '), undefined);
});

test("an address gives back any subject and query", () => {
  const route = { view: "document", subject: "a+b &c=#%", query: { "in.a=b": "", search: '"x y"' } };
  assert.deepEqual(routeOf(address(route)), route);
  assert.deepEqual(routeOf("#search=100%"), { view: "documents", query: { search: "100%" } });
});

test("every number falls in one of a few bars", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const made = Array.from({ length: 300 }, (_, at) =>
    Array.from({ length: 1 + (at % 9) }, () =>
      Number(((random() - (at % 2) / 2) * 10 ** (random() * (at % 20) - 3)).toPrecision(1 + (at % 4))),
    ),
  );
  for (const numbers of [[0], [5, 5], [0.1, 0.3], [-4, 0, 1, 1, 1e9], [1e30, 1e30], ...made]) {
    const bars = bins(numbers, "");
    assert.ok(bars.length <= 15, String(numbers));
    for (const number of numbers)
      assert.equal(
        bars.filter(({ from, below }) => number >= from && number < below).length,
        1,
        String(numbers),
      );
  }
  assert.deepEqual(
    bins([0, 0, 1, 1, 2, 40], "")
      .slice(0, 3)
      .map((bin) => bin.label),
    ["0", "1", "2 to under 5"],
  );
  assert.deepEqual(
    bins([2020 * 12, 2025 * 12 + 5], MONTH).map((bin) => bin.label),
    ["2020", "2021", "2022", "2023", "2024", "2025"],
  );
});

test("a column sorts and filters by its type, with empty cells last", () => {
  const values = ["12 ft", "", "five", "a roof", "-3"];
  const sizes = { title: "size", values, codes: [0, 1, 2, 3, 4], keys: [[12], [], [5], [], [-3]] };
  const words = {
    title: "who",
    separator: "; ",
    values: ["male", "Female", "boy; male"],
    codes: [0, 1, 2, 0, 1],
  };
  const table = unpackedTable({ id: values, columns: [sizes, words] });
  assert.deepEqual(sorted(table.columns[0], table.rows), [4, 2, 0, 3, 1]);
  assert.deepEqual(sorted(table.columns[0], table.rows, true), [0, 2, 4, 3, 1]);
  assert.deepEqual(filtered(table, table.rows, { "is.size": "5~\n(empty)" }), [0, 1, 2]);
  assert.deepEqual(filtered(table, table.rows, { "is.size": "~12", "is.who": "male" }), [2]);
});

test("a download runs nothing in a spreadsheet", () => {
  assert.equal(asCsv([["=1", " @a", "-2.5", 'a;"b"', undefined]]), `\ufeff'=1,' @a,-2.5,"a;""b""",\r\n`);
});

test("a phrase gives way to the marks inside it", () => {
  const text = "the cut in oil output";
  const fillers = [
    { start: 0, end: 21, headStart: 4, headEnd: 7 },
    { start: 11, end: 21, headStart: 15, headEnd: 21 },
  ];
  const marks = pieces(0, text.length, [{ start: 4, end: 7 }], fillers, (at) => text[at] === " ");
  assert.deepEqual(
    marks.map((mark) => [text.slice(mark.start, mark.end), mark.claims.length]),
    [
      ["the ", 0],
      ["cut", 2],
      [" in ", 0],
      ["oil output", 1],
    ],
  );
});

test("edits that the model would refuse are left out", () => {
  const frames = ["F1", "F2", "BKG"].map((id, at) => ({ id, at, frame: at, type: "frame" }));
  const slots = ["F1.S1", "F2.S1"].map((id, at) => ({ id, at, frame: at, type: "slot" }));
  const corpus = {
    frames,
    slots,
    background: 2,
    byId: new Map([...frames, ...slots].map((part) => [part.id, part])),
  };
  const wanted = [
    ["merge", "F1.S1", "F2.S1"],
    ["drop", "F9"],
    7,
    ["drop", "F2"],
    ["rename", "F2.S1", "x"],
    ["drop", "F1"],
    ["rename", "F1", "a\nb"],
  ];
  assert.deepEqual(asYaml(applied(corpus, wanted).edits).split("\n").slice(1), [
    "- drop: [F2]",
    '- rename: {F1: "a b"}',
    "",
  ]);
});
