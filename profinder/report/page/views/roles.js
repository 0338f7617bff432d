// A role is a verb with a place beside it, such as "fall from". Its fillers count together, whatever their slots.

import { ranked } from "../model.js";
import { changed, link } from "../route.js";
import { fillerOf, roleOf, searchOf, selectArguments, selectClauses, verbOf } from "../select.js";
import { gap, MINOR_ROLES, preposition } from "../wording.js";
import { Count, Held, html, Member, Pages, Ranking, Table, Title } from "./parts.js";
import { commonFillers, FillerRanking, Units } from "./slot.js";
import { choosing } from "./table.js";
import { Sentence, someOf } from "./text.js";

const isMain = (corpus) => (row) => !MINOR_ROLES.includes(roleOf(corpus, row));
const named = ({ args, clauses, words }, row) =>
  gap(words.verb[clauses.verb[args.clause[row]]], words.relation[args.relation[row]]);

/** The commonest roles among some arguments that happened, each with its own fillers. */
export function Roles({ model, rows, query, most }) {
  const { corpus } = model;
  const kept = rows.filter(
    (row) => row < corpus.args.held && corpus.args.happened[row] && corpus.args.slot[row] >= 0,
  );
  const entry = ([role, , some]) =>
    html`<dt>${role}</dt><dd>${commonFillers(model, some, { ...query, role }, 3)}</dd>`;
  return html`<dl class="roles">${ranked(corpus.args, kept.filter(isMain(corpus)), (row) =>
    roleOf(corpus, row),
  )
    .slice(0, most)
    .map(entry)}</dl>`;
}

export function RoleList({ model, route }) {
  const { corpus } = model;
  const { args, clauses, words } = corpus;
  const verbAt = (row) => words.verb[clauses.verb[args.clause[row]]];
  const isContent = (row) => model.slotOf(row) && model.slotOf(row).frame !== corpus.background;
  model.roles ??= ranked(
    args,
    selectArguments(model, { role: undefined, happened: "yes" }).rows.filter(isMain(corpus)),
    (row) => `${verbAt(row)}\n${roleOf(corpus, row)}`,
  ).filter(([, , rows]) => 2 * rows.filter(isContent).length > rows.length);
  const queryOf = ([, , [row]]) => ({ verb: verbAt(row), role: roleOf(corpus, row) });
  const columns = [
    {
      name: "Role",
      kind: "name",
      cell: (role) => html`<a href=${link("role", queryOf(role))}>${named(corpus, role[2][0])}</a>`,
    },
    {
      name: "Filled",
      kind: "number",
      cell: (role) =>
        html`<${Count} n=${role[1]} to=${link("rows", { ...queryOf(role), happened: "yes" })} about=${named(corpus, role[2][0])} />`,
    },
    { name: "Commonest fillers", cell: (role) => commonFillers(model, role[2], queryOf(role), 5) },
  ];
  return html`<${Title}>Roles<//>
    <p class="quiet">Who or what stands beside each verb, where the text says that it happened. To find one, search for it, as in <code>fell from</code>.</p>
    <${Held} corpus=${corpus} />
    <${Pages} route=${route} items=${model.roles}>${(rows) => html`<${Table} label="Roles" columns=${columns} rows=${rows} />`}<//>`;
}

/** A role's rows. Where people mostly do it, what things do is kept apart: a falling pipe is no fall. */
function byPeople(model, asked) {
  const [every, ofThings] = [asked, { ...asked, by: "things" }].map(
    (query) => selectArguments(model, query).rows,
  );
  const isApart = ofThings.length > 0 && 2 * ofThings.length < every.length && asked.role !== "done by";
  const query = isApart ? { ...asked, by: "others" } : asked;
  const things =
    isApart &&
    html`<p class="quiet">Left out: <${Count} n=${ofThings.length} to=${link("rows", { ...asked, by: "things" })} about="done by things" /> where a thing does it, and not a person.</p>`;
  return { query, rows: isApart ? selectArguments(model, query).rows : every, things };
}

export function RoleView({ model, route }) {
  const { corpus } = model;
  const { args } = corpus;
  const { query, rows, things } = byPeople(model, {
    verb: route.query.verb,
    role: preposition(route.query.role),
  });
  if (!rows.length) return html`<${Title}>No text has this role<//>`;
  const happened = rows.filter((row) => args.happened[row]);
  const slots = ranked(args, happened, (row) => model.slotOf(row))
    .filter(([slot]) => slot)
    .map(([slot, n, some]) => ({
      label: html`<${Member} model=${model} member=${slot} /> <span class="quiet">${ranked(
        args,
        some,
        (row) => fillerOf(corpus, row),
      )
        .slice(0, 3)
        .map(([word]) => word)
        .join(", ")}</span>`,
      about: slot.name,
      n,
      to: link("rows", { ...query, happened: "yes", slot: slot.id }),
    }));
  return html`<p class="crumbs"><a href="#roles">Roles</a> \u203a ${query.verb}</p>
    <${Title}>${named(corpus, rows[0])}<//>
    <${Held} corpus=${corpus} />
    <div class="halves">
      <section class="fillers"><h2>Who or what fills it</h2><${FillerRanking} model=${model} rows=${rows} query=${query} />${things}</section>
      <section><h2>The same, grouped by slot</h2><${Ranking} items=${slots} of="slot" /></section>
    </div>
    <${Units} model=${model} rows=${rows} query=${query} />
    <section><h2>Examples</h2>${someOf(args, happened).map((row) => html`<${Sentence} model=${model} clause=${args.clause[row]} rows=${[row]} />`)}</section>`;
}

/** What a search names: a verb in any form, with a preposition or without, and frames and slots. */
export function Related({ session, model, route }) {
  const { corpus } = model;
  const { search: typed, within } = route.query;
  const [wanted, search] = [
    typed
      .toLowerCase()
      .replace(/["\u201c\u201d]/g, "")
      .trim()
      .split(/\s+/),
    searchOf(corpus, typed),
  ];
  const size = [2, 1].find(
    (words) => words <= wanted.length && verbOf(corpus, wanted.slice(0, words).join(" ")),
  );
  const [verb, role] = [
    size && verbOf(corpus, wanted.slice(0, size).join(" ")),
    preposition(wanted.slice(size).join(" ")),
  ];
  const { search: _, within: __, ...filters } = choosing(route.query);
  const asked = { ...filters, verb };
  const { query, rows, things } =
    verb && role
      ? byPeople(model, { ...asked, role })
      : { query: asked, rows: verb ? selectArguments(model, asked).rows : [] };
  const events = verb && selectClauses(model, asked);
  const members = model.content
    .flatMap((frame) => [frame, ...frame.slots])
    .filter((member) => member.id.toLowerCase() === wanted[0] || search.matches(member.name).length)
    .sort((a, b) => b.count - a.count);
  const toggle = () => session.go(changed(route, { within: within ? undefined : "text" }), { replace: true });
  return html`<label><input type="checkbox" checked=${Boolean(within)} onChange=${toggle} /> Search the text alone</label>
    ${
      verb &&
      !role &&
      html`<div class="related"><p>\u201c${verb}\u201d in any form is the word of <${Count} n=${events.count ?? events.rows.length} of="event" to=${link("events", asked)} />.</p>
      <${Roles} model=${model} rows=${rows} query=${query} most=${4} /></div>`
    }
    ${
      role &&
      rows.length > 0 &&
      html`<div class="related"><h2><a href=${link("role", { verb, role })}>${named(corpus, rows[0])}</a></h2>
      <${FillerRanking} model=${model} rows=${rows} query=${query} first=${6} />${things}</div>`
    }
    ${members.length > 0 && html`<p class="related">Frames and slots of that name, whatever the filters: ${members.slice(0, 6).map((member) => html`<${Member} model=${model} member=${member} /> `)}</p>`}`;
}
