// Storage for drafts. Error pages use it too, so it imports nothing. Each tab has its own drafts in sessionStorage.
// localStorage holds a copy, because iOS closes tabs without warning.
const PREFIX = "draft:";
const WEEK = 7 * 24 * 60 * 60 * 1000;
const [TAB, BROWSER] = ["sessionStorage", "localStorage"];

// Storage may be full or forbidden. Forms must work all the same.
export function stored(where, use) {
  try {
    return use(window[where]);
  } catch {
    return null;
  }
}

const read = (where, path) => stored(where, (store) => JSON.parse(store.getItem(PREFIX + path))) ?? {};

function put(where, path, drafts) {
  const text = JSON.stringify(drafts);
  stored(where, (store) => (text === "{}" ? store.removeItem(PREFIX + path) : store.setItem(PREFIX + path, text)));
}

// A page's drafts by form: {at, seen, fields: {name: {label, values, shown}}}. A script's draft has its own shape.
export const draftsAt = (path) => ({ ...read(BROWSER, path), ...read(TAB, path) });
export const typedAt = (path) => Object.values(draftsAt(path)).flatMap(({ fields = {} }) => Object.values(fields));

function keepIn(where, form, draft) {
  put(where, location.pathname, { ...read(where, location.pathname), [form]: draft && { ...draft, at: Date.now() } });
}

// With no `draft`, these two delete the form's.
export const keepInTab = (form, draft) => keepIn(TAB, form, draft);
export function keep(form, draft) {
  for (const where of [TAB, BROWSER]) keepIn(where, form, draft);
}

export function forget(path) {
  for (const where of [TAB, BROWSER]) put(where, path, {});
}

// Deletes other users' drafts, and copies in localStorage that are over a week old.
export function keepFor(user) {
  for (const where of [TAB, BROWSER]) {
    stored(where, (store) => {
      const isLive = ([, { at }]) => store.getItem("writer") === user && (where === TAB || Date.now() - at < WEEK);
      for (const key of Object.keys(store).filter((key) => key.startsWith(PREFIX))) {
        const path = key.slice(PREFIX.length);
        put(where, path, Object.fromEntries(Object.entries(read(where, path)).filter(isLive)));
      }
      store.setItem("writer", user);
    });
  }
}
