// What a user has typed and not yet sent, kept in this browser under their name.
// IndexedDB, as sources outgrow localStorage. Each field is a row of its own, at [user, draft, field],
// so that a tab writes only what was changed in it. A row with a plain name has no owner.
import { toast } from "./states.js";

const opened = new Map();
let database, owner;
let hasWarned = false;

const settled = (asked) =>
  new Promise((resolve, reject) => {
    asked.onsuccess = () => resolve(asked.result);
    asked.onerror = () => reject(asked.error);
  });
const under = (...key) => IDBKeyRange.bound(key, [...key, []]);
const OWNERLESS = IDBKeyRange.upperBound([], true);

/** `act` makes its requests at once, and may return some of them, whose results are given. */
async function withStore(mode, act) {
  try {
    if (!database) {
      const opening = indexedDB.open("footnote", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("drafts");
      database = settled(opening);
    }
    const transaction = (await database).transaction("drafts", mode);
    const asked = act(transaction.objectStore("drafts")) ?? [];
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return asked.map((one) => one.result);
  } catch {
    if (!hasWarned) toast("This browser is not keeping drafts, so a reload would lose them.");
    hasWarned = true;
    return [];
  }
}

async function rowsIn(range) {
  const read = (store) => [store.getAllKeys(range), store.getAll(range)];
  const [keys = [], values] = await withStore("readonly", read);
  return keys.map((key, at) => [key, values[at]]);
}

const write = (act) => withStore("readwrite", (store) => void (owner.isCurrent() && act(store)));

function putFields(store, name, fields) {
  for (const [field, value] of Object.entries(fields)) store.put(value, [owner.user, name, field]);
}

/** Before any draft is opened. Nothing is written once `isCurrent()` is false. */
export function draftsBelongTo(user, isCurrent) {
  owner = { user, isCurrent };
}

/**
 * `draft.value` is the kept object, `draft.set(changes)` stores those, and `draft.reset()` empties
 * it and calls `draft.onreset`. `draft.latest(field)` is what any tab stored last.
 * With `perTab`, what this tab set outlasts its reload, whatever another tab has stored since.
 */
export function openDraft(name, empty, options = {}) {
  if (!opened.has(name)) opened.set(name, load(name, empty, options));
  return opened.get(name);
}

const tabKey = (name) => `footnote.draft.${JSON.stringify([owner.user, name])}`;

/** Reads this tab's own fields, after setting them to `fields` if those are given. */
function ofThisTab(name, fields) {
  try {
    if (fields) {
      sessionStorage.removeItem(tabKey(name)); // If they do not fit, no older ones may stay.
      if (owner.isCurrent()) sessionStorage.setItem(tabKey(name), JSON.stringify(fields));
    }
    return JSON.parse(sessionStorage.getItem(tabKey(name))) ?? {};
  } catch {
    return {};
  }
}

async function load(name, empty, { inMemory, perTab }) {
  const stored = async () => {
    const rows = inMemory ? [] : await rowsIn(under(owner.user, name));
    return Object.fromEntries(rows.map(([key, value]) => [key[2], value]));
  };
  const keep = inMemory ? async () => {} : write;
  const draft = {
    value: { ...structuredClone(empty), ...(await stored()), ...(perTab && ofThisTab(name)) },
    latest: async (field) => (await stored())[field],
    set(changes) {
      Object.assign(draft.value, changes);
      if (perTab) ofThisTab(name, { ...ofThisTab(name), ...changes });
      return keep((store) => putFields(store, name, changes));
    },
    reset() {
      draft.value = structuredClone(empty);
      if (perTab) ofThisTab(name, {});
      draft.onreset?.();
      return keep((store) => store.delete(under(owner.user, name)));
    },
  };
  return draft;
}

/** Ties a control to one field of a draft, and returns the control. */
export function bound(draft, name, control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  control[property] = draft.value[name];
  control.addEventListener("input", () => draft.set({ [name]: control[property] }));
  return control;
}

/** Deletes every draft of the user's whose name starts so. */
export function forgetDrafts(prefix = "") {
  for (const name of opened.keys()) if (name.startsWith(prefix)) opened.delete(name);
  const own = tabKey(prefix).slice(0, -'"]'.length);
  try {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(own)) sessionStorage.removeItem(key);
  } catch {
    // Storage is blocked, so it holds nothing.
  }
  const range = IDBKeyRange.bound([owner.user, prefix], [owner.user, `${prefix}\uffff`, []]);
  return withStore("readwrite", (store) => void store.delete(range));
}

/** Whether a message or an artifact is being edited, in any tab. */
export async function hasUnsavedEdit() {
  const rows = await rowsIn(under(owner.user));
  return rows.some(([[, , field], value]) => ["edit", "content"].includes(field) && value);
}

const hasContent = (value) =>
  typeof value === "object" && value ? Object.values(value).some(hasContent) : value?.length > 0;

/** Drafts with no owner, as [name, fields]. A run in flight or a consent is not another's to take. */
export async function ownerlessDrafts() {
  const rows = await rowsIn(OWNERLESS);
  const drafts = rows.filter(([name]) => !name.endsWith(".job") && name !== "memberships");
  return drafts.some(([, fields]) => hasContent(fields)) ? drafts : [];
}

/** They become the user's, or with none given are all dropped. */
export function adoptDrafts(drafts) {
  return write((store) => {
    for (const [name, fields] of drafts) putFields(store, name, fields);
    store.delete(OWNERLESS);
  });
}

/** One field of a draft that holds an object, as a draft of its own. */
export const partOf = (draft, name, empty = {}) => ({
  get value() {
    return { ...empty, ...draft.value[name] };
  },
  set: (changes) => draft.set({ [name]: { ...draft.value[name], ...changes } }),
});
