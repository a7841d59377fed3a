// The first two steps: the problem, and its subject line.
import { button, field, form, h } from "../../lib/dom.js";
import { bound, partOf } from "../../lib/drafts.js";
import { capitalised } from "../../lib/format.js";
import { badge, notice, warningList } from "../../lib/states.js";
import { usageLine } from "../../parts/evidence.js";
import { checkbox, reveal, submitButton } from "../../parts/layout.js";
import { CAMPAIGN_EXAMPLE } from "../examples.js";
import { senderOf } from "./kept.js";

export function issueStep({ draft, sources, canSearch, run, draw }) {
  const reason = canSearch ? "or let Footnote search the web" : "since this server cannot search";
  const lack = notice("warning", `Your message needs something to cite. Add a source, ${reason}.`);
  const isLacking = () => !sources.list.length && !(canSearch && draft.value.search);
  const submit = async () => {
    if (!(await sources.take())) return;
    if (isLacking()) reveal(Object.assign(lack, { tabIndex: -1 }));
    else run("subject");
  };
  const fillIn = async () => {
    await sources.replace(CAMPAIGN_EXAMPLE.sources);
    await draft.set({ description: CAMPAIGN_EXAMPLE.description, search: false });
    reveal(draw().querySelector("textarea"));
  };
  const example = button("Fill in an invented example", fillIn, { class: "quiet" });
  const update = () => {
    example.hidden = Boolean(draft.value.description || sources.list.length);
    lack.hidden = !isLacking() || [...sources.element.querySelectorAll("textarea")].some((one) => one.value);
  };
  const description = h("textarea", { rows: 5, required: true, maxlength: 20000, dir: "auto" });
  const hint = "In your own words: what happened, where, and what you want done.";
  const location = bound(senderOf(draft), "location", h("input", { maxlength: 500, dir: "auto" }));
  update();
  sources.element.addEventListener("sourceschange", update);
  return form(
    submit,
    { class: "card stack loose", oninput: update },
    field("What is the problem?", bound(draft, "description", description), hint),
    field("Where you live (optional)", location, "It helps to find who answers to you."),
    sources.element,
    canSearch && checkbox(draft, "search", "Also search the web"),
    lack,
    h("div", { class: "row" }, submitButton("Suggest a subject line"), example),
  );
}

export function subjectStep(context) {
  const { draft, typed, run } = context;
  const { wording } = draft.value;
  const line = h("textarea", { class: "headline", rows: 2, maxlength: 500, dir: "auto" });
  const feedback = h("input", { required: true, placeholder: "Make it shorter" });
  return h(
    "section",
    { class: "card stack loose" },
    h("h2", { class: "visually-hidden", tabindex: -1 }, "Your subject line"),
    questions(context),
    h(
      "div",
      { class: "stack tight" },
      field("Subject line", bound(draft, "subject", line)),
      h(
        "p",
        { class: "muted", dir: "auto" },
        wording.core_issue,
        " ",
        badge(capitalised(wording.domain)),
      ),
    ),
    warningList(wording.warnings),
    form(
      () => run("subject", { feedback: typed.value.feedback }),
      { class: "row ends" },
      h("div", { class: "grow" }, field("Ask for a change", bound(typed, "feedback", feedback))),
      h("button", {}, "Refine"),
    ),
    h(
      "div",
      { class: "row spread" },
      button("Find who can act", () => run("people"), { class: "primary" }),
      usageLine(wording.usage),
    ),
  );
}

/** The answers join the description, so every later step has them. */
function questions({ draft, typed, run, draw }) {
  const asked = draft.value.wording.questions;
  if (!asked.length || typed.value.isSkipped) return null;
  const answers = partOf(typed, "answers", Object.fromEntries(asked.map((one) => [one, ""])));
  const skip = async () => {
    await typed.set({ isSkipped: true });
    reveal(draw().querySelector("h2"));
  };
  const add = async () => {
    const given = asked.map((one) => answers.value[one].trim()).filter(Boolean);
    if (!given.length) return skip();
    const { description } = draft.value;
    const added = given.map((one) => one.replace(/(?<=[\p{L}\d])$/u, "."));
    const unsaid = added.filter((one) => !description.endsWith(one) && !description.includes(` ${one} `));
    await draft.set({ description: [description.trim(), ...unsaid].join(" ") });
    return run("subject");
  };
  return form(
    add,
    { class: "stack questions" },
    h("p", {}, "A little more would make the message stronger."),
    asked.map((one) => field(one, bound(answers, one, h("input", { dir: "auto" })))),
    h(
      "div",
      { class: "row" },
      h("button", {}, "Add my answers"),
      button("Skip", skip, { class: "quiet" }),
    ),
  );
}
