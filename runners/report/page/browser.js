// The filters and the pages of responses. The filters live in the address, so a table can link to its responses.

const PAGE_SIZE = 20;
const TYPING_PAUSE = 250;
const PREFIX = "#responses?";

const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");
const menus = new Map();
let chosen = new URLSearchParams();
let matches = [];
let page = 1;
// Unpacking takes time, and the reader may have asked for something else meanwhile.
let latestFilter = 0;
let latestPage = 0;

async function filter() {
  const mine = ++latestFilter;
  const text = chosen.get("search");
  const candidates = select(chosen);
  byId("cards").ariaBusy = "true";
  matches = text ? [] : candidates;
  await turnTo(1);
  for await (const [read, hits] of text ? search(candidates, text) : []) {
    if (mine !== latestFilter) return;
    const wasShort = matches.length < page * PAGE_SIZE;
    matches.push(...hits);
    byId("found").textContent = `${counted(matches.length)} so far, ${Math.floor((100 * read) / candidates.length)}% read`;
    if (wasShort && hits.length) await turnTo(page);
  }
  if (mine !== latestFilter) return;
  showPager();
  byId("found").textContent = `${counted(matches.length)} of ${counted(index.count)}`;
  byId("cards").ariaBusy = "false";
}

const pageCount = () => Math.max(1, Math.ceil(matches.length / PAGE_SIZE));

function showPager() {
  byId("page").value = page;
  byId("page").max = pageCount();
  byId("pages").textContent = counted(pageCount());
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pageCount();
}

async function turnTo(wanted) {
  const mine = ++latestPage;
  page = Math.min(Math.max(1, Math.floor(wanted) || 1), pageCount());
  showPager();
  const records = await load(matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE));
  if (mine !== latestPage) return;
  byId("cards").replaceChildren(...records.map((record, at) => card(record, at === 0 || byId("open-all").checked)));
}

function setControls(query) {
  chosen = new URLSearchParams(query);
  for (const [name, menu] of menus) menu.selectedIndex = index.facets[name].values.indexOf(chosen.get(name)) + 1;
  byId("search").value = chosen.get("search") ?? "";
  filter();
}

function follow(address) {
  if (!address.startsWith(PREFIX)) return false;
  setControls(address.slice(PREFIX.length));
  byId("responses").scrollIntoView();
  return true;
}

function readControls() {
  chosen = new URLSearchParams();
  for (const [name, menu] of menus) {
    if (menu.selectedIndex) chosen.set(name, index.facets[name].values[menu.selectedIndex - 1]);
  }
  if (byId("search").value) chosen.set("search", byId("search").value);
  filter();
  history.replaceState(null, "", PREFIX + chosen);
}

for (const [name, { values }] of Object.entries(index.facets)) {
  if (values.length === 1) continue;
  const menu = element("select", "", new Option("all"));
  for (const value of values) menu.append(new Option(value || "(none)"));
  menu.name = name;
  menu.addEventListener("change", readControls);
  menus.set(name, menu);
  byId("filters").append(element("label", "", name, menu));
}

let typing;
byId("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(readControls, TYPING_PAUSE);
});
byId("clear").addEventListener("click", () => {
  setControls("");
  history.replaceState(null, "", PREFIX);
});
byId("open-all").addEventListener("change", ({ target }) => {
  for (const node of byId("cards").children) node.open = target.checked;
});
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
byId("page").addEventListener("change", ({ target }) => turnTo(target.valueAsNumber));
addEventListener("hashchange", () => follow(location.hash));
// A link to the address that the page already has changes nothing by itself.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && follow(location.hash));
if (!follow(location.hash)) filter();
