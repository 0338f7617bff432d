// Edits made on the page: ["rename", id, name], ["merge", id, other id] and ["drop", id].
//
// They mean what `profinder edit` means by them. Its ids for a merged frame's members are new ones, but it
// takes the old ones too, so the page keeps those.

/** What each frame and slot is now. A dropped slot is -1, and a dropped frame is the background. */
export function applied(corpus, wanted) {
  const state = {
    frame: corpus.frames.map((own) => own.at),
    slot: corpus.slots.map((own) => own.at),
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
    const own = corpus.byId.get(given);
    if (!own || state.frame[own.frame] === corpus.background) return undefined;
    return own.type === "event" ? own : corpus[`${own.type}s`][state[own.type][own.at]];
  };
  const move = (type, from, to) => {
    state[type] = state[type].map((own) => (own === from ? to : own));
  };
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
  if (state.frame.every((own) => own === member.at || own === corpus.background)) return false;
  state.slot = state.slot.map((own, at) => (state.frame[corpus.slots[at].frame] === member.at ? -1 : own));
  move("frame", member.at, corpus.background);
  return true;
}

export const tidied = (name) => name.replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ").trim();

export function asYaml(edits) {
  const lines = edits.map(([action, id, value]) =>
    action === "rename"
      ? `- rename: {${id}: ${JSON.stringify(tidied(value))}}`
      : `- ${action}: [${action === "merge" ? `${id}, ${value}` : id}]`,
  );
  return ["# profinder edit RUN/model edits.yaml", ...lines, ""].join("\n");
}
