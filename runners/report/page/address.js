// The address is the page's only state: a control changes the address, and the view is drawn from that.

// By name: `show(query, isArrival)`, and `keys`, the functions that keys call there.
const views = {};

function address() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  return { name, query: new URLSearchParams(query) };
}

// `query` with these changes. A value may be a list; null takes the name out.
function changed(query, changes) {
  const result = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    result.delete(name);
    for (const each of [value ?? []].flat()) result.append(name, each);
  }
  return result;
}

const addressOf = (name, query) => `#${name}${query.size ? "?" : ""}${query}`;

// Enters in the address what the view already shows.
function note(changes) {
  const { name, query } = address();
  history.replaceState(null, "", addressOf(name, changed(query, changes)));
}

// The Back button undoes this, unless `replace`.
function go(changes, { replace = false } = {}) {
  const { name, query } = address();
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(name, changed(query, changes)));
  return showView(false);
}

const viewName = () => (Object.hasOwn(views, address().name) ? address().name : "results");

async function showView(isArrival) {
  const name = viewName();
  const scroll = history.state?.scroll;
  for (const view of document.querySelectorAll(".view")) view.hidden = view.id !== `view-${name}`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  if (isArrival) scrollTo(0, 0);
  await views[name].show(address().query, isArrival);
  if (isArrival && scroll !== undefined) scrollTo(0, scroll);
}

// Names a response by its id, so that a link still works when the report is made again. Ids may repeat.
function naming(number) {
  const alike = withId(index.ids[number]);
  const model = facetOf("model", number);
  const copy = alike.filter((each) => facetOf("model", each) === model).indexOf(number);
  return { id: index.ids[number], by: alike.length > 1 ? model : null, copy: copy ? copy + 1 : null };
}

function named(query) {
  const alike = withId(query.get("id")).filter((each) => !query.has("by") || facetOf("model", each) === query.get("by"));
  return alike[(query.get("copy") ?? 1) - 1];
}
