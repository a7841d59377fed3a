// A campaign as the server has it, under what was typed here and is not saved yet.
import { api } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { openDraft, partOf } from "../../lib/drafts.js";
import { errorNotice, notice } from "../../lib/states.js";

const SAVE_AFTER_MS = 1000;
const NAMES = { sender: "name, place or story", ask: "request" };

export const EMPTY = {
  description: "",
  search: true,
  sources: [],
  subject: "",
  ask: "",
  language: "",
  tone: "",
  sender: {},
  recipients: [],
};

export const pathOf = (id) => `/api/campaigns/${encodeURIComponent(id)}`;
export const addressOf = (...parts) => ["#/campaign", ...parts.filter(Boolean)].join("/");

/** A ticked box leaves it to the server, which may have no search. */
export const asSent = (fields) => ({ ...fields, ...(fields.search && { search: null }) });

/** The sender's three fields, as a draft of their own. */
export const senderOf = (draft) => partOf(draft, "sender", { name: "", location: "", story: "" });

/** A draft that saves itself. `save()` resolves to whether all is saved, or shows why not. */
export async function openKept(id, problems, signal) {
  // For each field, { value, base }: the revision at which this tab last saw it.
  const unsaved = await openDraft(`campaign/${id}/unsaved`, {});
  const changes = () => Object.entries(unsaved.value).filter(([, change]) => change);
  let stored, seen, timer;
  let saving = Promise.resolve();

  async function load() {
    await saving;
    stored = await api("GET", pathOf(id));
    seen = Object.fromEntries(Object.keys(EMPTY).map((name) => [name, stored.revision]));
  }

  async function send(name, change) {
    const body = { ...asSent({ [name]: change.value }), base_revision: change.base };
    const { revision } = await api("PATCH", pathOf(id), { body });
    Object.assign(stored, { [name]: change.value, revision });
    seen[name] = revision;
    const now = unsaved.value[name];
    await unsaved.set({ [name]: now === change ? null : { ...now, base: revision } });
  }

  function offerChoice(name) {
    const choose = (change) => async () => {
      await unsaved.set({ [name]: change() });
      if (await save()) location.reload();
    };
    const words = `The ${NAMES[name] ?? name} changed in another tab or on another device.`;
    return notice(
      "warning",
      h("p", { role: "alert" }, words),
      h(
        "div",
        { class: "row" },
        button("Keep what is here", choose(() => ({ value: unsaved.value[name].value }))),
        button("Take the other", choose(() => null)),
      ),
    );
  }

  async function sendAll() {
    fill(problems);
    for (const [name, change] of changes()) {
      try {
        await send(name, change);
      } catch (error) {
        const failure = { ...error, message: `This is not saved yet. ${error.message}` };
        fill(problems, error.code === "CONFLICT" ? offerChoice(name) : errorNotice(failure, save));
        return false;
      }
    }
    return true;
  }

  function save() {
    clearTimeout(timer);
    return (saving = saving.then(sendAll));
  }

  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS);
  };
  await load();
  if (changes().length) saveSoon();
  signal.addEventListener("abort", () => changes().length && save());
  return {
    get value() {
      const typed = Object.fromEntries(changes().map(([name, { value }]) => [name, value]));
      return { ...EMPTY, ...stored, ...typed };
    },
    set(fields) {
      saveSoon();
      const change = ([name, value]) => [name, { base: seen[name], ...unsaved.value[name], value }];
      return unsaved.set(Object.fromEntries(Object.entries(fields).map(change)));
    },
    abandon: () => unsaved.reset(),
    load,
    save,
  };
}
