// Edits made on the page: ["rename", id, name], ["merge", id, other id] and ["drop", id].
//
// They mean what `profinder edit` means by them. Its ids for a merged frame's members are new ones, but it
// takes the old ones too, so the page keeps those.

/** What each frame and slot is now. A dropped slot is -1, and a dropped frame is the background. */
export function applied(corpus, wanted) {
  const state = {
    frame: corpus.frames.map((frame) => frame.at),
    slot: corpus.slots.map((slot) => slot.at),
    names: new Map(),
  };
  const edits = (Array.isArray(wanted) ? wanted : []).filter(
    (edit) => Array.isArray(edit) && apply(corpus, state, edit),
  );
  return { ...state, edits };
}

/** Whether the edit could be made. One from a link may be for another report. */
function apply(corpus, state, [action, id, value]) {
  const now = (given) => {
    const found = corpus.byId.get(given);
    if (!found || state.frame[found.frame] === corpus.background) return undefined;
    return found.type === "event" ? found : corpus[`${found.type}s`][state[found.type][found.at]];
  };
  const move = (type, from, to) => {
    state[type] = state[type].map((target) => (target === from ? to : target));
  };
  if (/^[KC]\d+$/.test(id)) return action === "rename" && renameInTable(corpus, state, id, value);
  const member = now(id);
  if (!member) return false;
  if (action === "rename" && typeof value === "string" && tidied(value)) {
    state.names.set(member.id, tidied(value));
    return true;
  }
  if (member.type === "event") return false;
  if (action === "merge") {
    const other = now(value);
    if (!other || other === member || other.type !== member.type) return false;
    if (member.type === "slot" && state.frame[member.frame] !== state.frame[other.frame]) return false;
    move(member.type, other.at, member.at);
    return true;
  }
  if (action !== "drop") return false;
  if (member.type === "slot") {
    move("slot", member.at, -1);
    return true;
  }
  if (state.frame.every((target) => target === member.at || target === corpus.background)) return false;
  state.slot = state.slot.map((target, at) =>
    state.frame[corpus.slots[at].frame] === member.at ? -1 : target,
  );
  move("frame", member.at, corpus.background);
  return true;
}

/** No two kinds, and no two columns, may have one name. */
function renameInTable({ kinds, table }, state, id, value) {
  const peers =
    id[0] === "K" ? kinds : table.columns.map((column) => ({ id: column.id, name: column.title }));
  const taken = [
    "doc_id",
    "incident",
    "evidence",
    ...peers.map((peer) => state.names.get(peer.id) ?? peer.name),
  ];
  const name = typeof value === "string" && tidied(value);
  if (!name || taken.includes(name) || !peers.some((peer) => peer.id === id)) return false;
  state.names.set(id, name);
  return true;
}

export const tidied = (name) => name.replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ").trim();

/** The `undone` edits are listed too, as an earlier file may have put them in the model. */
export function asYaml(edits, undone = []) {
  const line = ([action, id, value]) =>
    action === "rename"
      ? `- rename: {${id}: ${JSON.stringify(tidied(value))}}`
      : `- ${action}: [${action === "merge" ? `${id}, ${value}` : id}]`;
  const withdrawn = undone.length ? ["- withdraw:", ...undone.map((edit) => `  ${line(edit)}`)] : [];
  return ["# profinder edit RUN/model edits.yaml", ...withdrawn, ...edits.map(line), ""].join("\n");
}
