// Where a tab keeps unsaved typing. Error pages use it too, so it needs nothing else of the app's.
// Session storage outlives a sign-in page, a reload and a phone's sleep, but not the tab, and no other tab sees it.
const PREFIX = "draft:";

// Storage may be full or forbidden. Forms must work all the same.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

// A page's drafts by form: {seen, fields: {name: {label, values, shown}}}.
export function draftsAt(path) {
  return stored((store) => JSON.parse(store.getItem(PREFIX + path))) ?? {};
}

export function keep(form, draft) {
  const drafts = { ...draftsAt(location.pathname), [form]: draft };
  stored((store) => store.setItem(PREFIX + location.pathname, JSON.stringify(drafts)));
}

export function forget(path) {
  stored((store) => store.removeItem(PREFIX + path));
}

// One person's drafts are never shown to the next.
export function keepFor(user) {
  stored((store) => {
    if (store.getItem("writer") === user) return;
    for (const key of Object.keys(store).filter((key) => key.startsWith(PREFIX))) store.removeItem(key);
    store.setItem("writer", user);
  });
}
