// Rename, merge and drop, and the file that makes it last.

import { asYaml, tidied } from "../edits.js";
import { download } from "../files.js";
import { several } from "../wording.js";
import { Fold, html, Title } from "./parts.js";

export function Renamer({ session, id, name }) {
  const onSubmit = (event) => {
    event.preventDefault();
    const { given } = event.target.elements;
    const before = session.model.edits.length;
    if (tidied(given.value) !== name) session.edit(["rename", id, tidied(given.value)]);
    given.setCustomValidity(
      tidied(given.value) === name || session.model.edits.length > before ? "" : "That name is taken.",
    );
    given.reportValidity();
  };
  const onInput = ({ target }) => target.setCustomValidity("");
  return html`<form class="controls" onSubmit=${onSubmit}><label class="field">Name<input name="given" defaultValue=${name} onInput=${onInput} required /></label><button>Rename</button></form>`;
}

export function Editor({ session, member }) {
  const { model } = session;
  if (member.frame === model.background.at) return null;
  const peers = { frame: model.content, slot: model.frames[member.frame].slots, event: [] }[member.type];
  const others = peers.filter((peer) => peer !== member);
  const merge = (event) => {
    event.preventDefault();
    session.edit(["merge", member.id, event.target.elements.given.value]);
  };
  const drop = () => {
    session.edit(["drop", member.id]);
    document.querySelector("h1").focus();
  };
  const canDrop = member.type === "slot" || others.length > 0;
  return html`<${Fold} summary=${canDrop ? `Rename, merge or drop this ${member.type}` : `Rename this ${member.type}`}>${() => html`<div class="controls editor">
    <${Renamer} session=${session} id=${member.id} name=${member.name} />
    ${
      others.length > 0 &&
      html`<form onSubmit=${merge}>
      <label class="field">Take in another ${member.type}<select name="given" required key=${others.length}>
        <option value="">Choose\u2026</option>${others.map((peer) => html`<option value=${peer.id}>${peer.id} ${peer.name}</option>`)}
      </select></label><button>Merge</button>
    </form>`
    }
    ${canDrop && html`<button onClick=${drop}>Drop</button>`}
  </div>`}<//>`;
}

function described({ corpus }, [action, id, value]) {
  const named = (memberId) => `${memberId} (${corpus.byId.get(memberId).name})`;
  if (action === "rename") return `Named ${id} \u201c${value}\u201d`;
  return action === "merge" ? `Merged ${named(value)} into ${id}` : `Dropped ${named(id)}`;
}

export function EditsBar({ session }) {
  const { edits } = session.model;
  return html`<div role="status">${
    edits.length > 0 &&
    html`<div class="note controls edits">
    <span><a href="#edits">${several(edits.length, "edit")}</a>, not yet in the model. The last: ${described(session.model, edits.at(-1))}.</span>
    <button onClick=${() => session.undo(1)}>Undo</button>
    <button onClick=${() => download("edits.yaml", asYaml(edits, session.undone))}>Download edits.yaml</button>
  </div>`
  }</div>`;
}

export function Edits({ session, model }) {
  const { edits, corpus } = model;
  return html`<${Title}>Edits<//>
    ${edits.length ? html`<ol>${edits.map((edit) => html`<li>${described(model, edit)}</li>`)}</ol>` : html`<p>There are none. Open a <a href="#frames">frame</a> or a slot to rename, merge or drop it. Kinds and columns can be renamed too.</p>`}
    <p>Edits show at once on this page, and in any link to it that you send. To put them in the model and its tables, download the file, and run:</p>
    <pre>profinder edit RUN/model edits.yaml${"\n"}profinder extract model=RUN/model data.path=TEXTS</pre>
    ${corpus.leftOut > 0 && html`<p class="note">Until then, the number of documents in a frame that you merged or took a slot from is an estimate, and so are the turns past a dropped frame, as this page holds only some of the texts.</p>`}
    ${edits.length > 0 && html`<button onClick=${() => confirm("Discard all the edits?") && session.undo(edits.length)}>Discard all</button>`}`;
}
