// The list of responses. Its address has the filters, `search`, `page`, `open`, `source`, and a response and its step.

const PAGE_SIZE = 20;
const TYPING_PAUSE = 250;
const SEARCH_PAUSE = 400;
const NO_RESPONSE = { id: null, by: null, copy: null, step: null };
const FIRST_PAGE = { ...NO_RESPONSE, page: null };

const setMenus = filterMenus(byId("filters"), "", (change) => go({ ...change, ...FIRST_PAGE }));
// What the filters and the search match. A search adds to it as it goes.
let listing = { key: null };
let shown = { key: null, cards: [], page: 1 };
// Unpacking takes time, and the reader may have asked for something else meanwhile.
let latestDrawing = 0;

const pageCount = () => Math.max(1, Math.ceil(listing.matches.length / PAGE_SIZE));

function list(query) {
  const text = query.get("search")?.trim();
  const key = `${filtersOf(query)} ${text ?? ""}`;
  if (key === listing.key) return;
  const candidates = select(query);
  const mine = (listing = { key, matches: text ? [] : candidates, isWhole: !text });
  if (!text) return;
  (async () => {
    let due = 0;
    for await (const [read, hits] of search(candidates, text)) {
      if (listing !== mine) return;
      mine.matches = mine.matches.concat(hits);
      // Drawing the page for every pack would take several times as long as the search.
      if (performance.now() < due) continue;
      due = performance.now() + SEARCH_PAUSE;
      byId("found").textContent = `${counted(mine.matches.length)} so far, ${Math.floor((100 * read) / candidates.length)}% read`;
      if (viewName() === "responses") await drawList();
    }
    mine.isWhole = true;
    if (listing === mine && viewName() === "responses") await drawList();
  })();
}

async function drawList() {
  const mine = ++latestDrawing;
  const { query } = address();
  const number = query.has("id") ? named(query) : undefined;
  const place = listing.matches.indexOf(number);
  const wanted = place < 0 ? Math.max(1, Math.floor(query.get("page")) || 1) : Math.floor(place / PAGE_SIZE) + 1;
  if (!listing.isWhole && (number === undefined ? wanted > pageCount() : place < 0)) return;
  // A link to a response wins over filters that would hide it.
  if (number !== undefined && place < 0) return go(unfiltered(), { replace: true });

  const page = Math.min(wanted, pageCount());
  const numbers = listing.matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  if (Number(query.get("page") ?? 1) !== page) note({ page: page > 1 ? page : null });
  const key = `${listing.key} ${numbers} ${isSource()}`;
  if (key !== shown.key) {
    const records = await load(numbers);
    if (mine !== latestDrawing) return;
    const linking = changed(address().query, { open: null });
    shown = { key, page, cards: records.map((record) => listedCard(record, linking)) };
    byId("cards").replaceChildren(...shown.cards.map((card) => card.node));
  }
  const opening = query.get("open");
  const chosen = shown.cards.find((card) => card.record.number === number);
  shown.current = chosen ?? (opening === "none" ? undefined : shown.cards[0]);
  for (const card of shown.cards) card.setOpen(opening === "all" || card === shown.current);
  Object.assign(byId("unknown"), { hidden: !query.has("id") || Boolean(chosen) });
  byId("unknown").textContent = `This report has no response with the id ${visible(query.get("id") ?? "")}.`;
  showPager(page);
  if (listing.isWhole) byId("found").textContent = `${counted(listing.matches.length)} of ${counted(everyNumber.length)}`;
  byId("cards").ariaBusy = !listing.isWhole;
  if (chosen && listing.mustScroll && !chosen.reveal(query.get("step"))) {
    chosen.heading.focus({ preventScroll: true });
    chosen.node.scrollIntoView();
  }
  listing.mustScroll = false;
}

function listedCard(record, query) {
  const onStep = (step) => {
    shown.current = card;
    note({ ...naming(record.number), step });
  };
  const card = new Card(record, { isSource: isSource(), withQuestion: true, query, onStep });
  card.heading.addEventListener("click", (event) => {
    event.preventDefault();
    if (card.node.open) go({ ...NO_RESPONSE, open: "none" }, { replace: true });
    else openResponse(record.number);
  });
  return card;
}

function openResponse(number) {
  const open = address().query.get("open") === "all" ? "all" : null;
  if (number !== undefined) go({ ...naming(number), step: null, open }, { replace: true });
}

function stepThrough(direction) {
  const at = shown.current ? listing.matches.indexOf(shown.current.record.number) + direction : (shown.page - 1) * PAGE_SIZE;
  openResponse(listing.matches[at]);
}

function showPager(page) {
  Object.assign(byId("page"), { value: page, max: pageCount() });
  byId("pages").textContent = counted(pageCount());
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pageCount();
}

const unfiltered = () => Object.fromEntries([...Object.keys(index.facets), "search", "page"].map((name) => [name, null]));
const turnTo = (page) => go({ ...NO_RESPONSE, page: page > 1 ? page : null });

let typing;
views.responses = {
  show(query, isArrival) {
    setMenus(query);
    // What the reader is typing is ahead of the address.
    if (isArrival || !typing) byId("search").value = query.get("search") ?? "";
    byId("open-all").checked = query.get("open") === "all";
    byId("cards").ariaBusy = true;
    list(query);
    listing.mustScroll = true;
    return drawList();
  },
  keys: { ...cardKeys(() => shown.current), j: () => stepThrough(1), k: () => stepThrough(-1) },
};

byId("search").addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    typing = null;
    if (viewName() === "responses") go({ search: target.value || null, ...FIRST_PAGE }, { replace: true });
  }, TYPING_PAUSE);
});
byId("clear").addEventListener("click", () => {
  typing = clearTimeout(typing);
  go({ ...unfiltered(), ...NO_RESPONSE });
});
byId("open-all").addEventListener("change", ({ target }) => go({ ...NO_RESPONSE, open: target.checked ? "all" : null }));
byId("previous").addEventListener("click", () => turnTo(shown.page - 1));
byId("next").addEventListener("click", () => turnTo(shown.page + 1));
byId("page").addEventListener("change", ({ target }) => turnTo(target.valueAsNumber));
