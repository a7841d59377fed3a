// A draft's subject and message, being edited by hand.
import { button, field, form, h } from "../../lib/dom.js";
import { bound, partOf } from "../../lib/drafts.js";
import { confirmed } from "../../lib/states.js";
import { sourceLink } from "../../parts/evidence.js";
import { reveal, submitButton } from "../../parts/layout.js";

export const sourceList = (sources) =>
  h(
    "ul",
    { class: "bare hint" },
    sources.map((source) => h("li", {}, sourceLink(source))),
  );

export function editor(letter, { typed, checkEdit, draw }) {
  const edit = partOf(typed, "edit");
  edit.set({ source_keys: letter.sources.map((source) => source.key) });
  const control = (tag, name, attributes) =>
    bound(edit, name, h(tag, { ...attributes, required: true, dir: "auto" }));
  const cancel = async () => {
    const isSame = edit.value.message === letter.message && edit.value.subject === letter.subject;
    if (!isSame && !(await confirmed("Discard what you have just typed?", "Discard"))) return;
    await typed.set({ edit: null });
    reveal(draw().querySelector("h2"));
  };
  return form(
    checkEdit,
    { class: "card stack" },
    field("Subject", control("input", "subject", { maxlength: 500 })),
    field(
      "Message",
      control("textarea", "message", { rows: 14, "data-focus": true }),
      "Keep each marker, such as [1], with its sentence. You can cite any source below.",
    ),
    sourceList(letter.sources),
    h(
      "div",
      { class: "row" },
      submitButton("Check my edits"),
      button("Cancel", cancel, { class: "quiet" }),
    ),
  );
}
