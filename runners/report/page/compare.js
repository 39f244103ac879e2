// Two sets of responses side by side, each with its own filters, and then their responses to one problem at a time.
// In the address, a side's filters and step start with its name, and its name alone gives the number of its response.

const SIDES = ["left", "right"];
const RIGHT_ANSWERS = ["verified", "consistent", "undecided", "incomplete", "false step"];
const NO_PAIR = { left: null, right: null, "left.step": null, "right.step": null };

const setSides = SIDES.map((side) => filterMenus(byId(`${side}-filters`), `${side}.`, (change) => go({ ...change, ...NO_PAIR })));
let pairing = { pairs: [], at: 0, cards: [] };
let latestPairing = 0;

// The address that sets a response beside one of the `others`: another model's, with another outcome, if there is one.
function comparing(number, others) {
  const differs = (name, each) => facetOf(name, each) !== facetOf(name, number);
  const worth = (each) => 2 * differs("model", each) + differs("outcome", each);
  const other = others.reduce((best, each) => (worth(each) > worth(best) ? each : best));
  const models = { "left.model": facetOf("model", number), "right.model": facetOf("model", other) };
  return addressOf("compare", changed("", { ...models, left: number, right: other }));
}

// Two models that share a problem, or else the first two of whatever there are several of.
function firstComparison() {
  const first = new Map();
  for (const number of everyNumber) {
    const [problem, model] = [index.problems[number], facetOf("model", number)];
    if (!first.has(problem)) first.set(problem, model);
    if (first.get(problem) !== model) return { "left.model": first.get(problem), "right.model": model };
  }
  const name = ["data set", "task", "model"].find((each) => index.facets[each].values.length > 1);
  return name ? Object.fromEntries(SIDES.map((side, at) => [`${side}.${name}`, index.facets[name].values[at]])) : {};
}

function showTally(query, sides) {
  const outcomes = index.facets.outcome.values.filter((outcome) => outcome !== "invalid");
  const uses = index.facets["false step"].values.filter(Boolean);
  const columns = [
    ["graded", {}],
    ["EM", { outcome: RIGHT_ANSWERS }],
    ...outcomes.flatMap((outcome) =>
      outcome === "false step"
        ? uses.map((use) => [`false step: ${use}`, { outcome: [outcome], "false step": [use] }])
        : [[outcome, { outcome: [outcome] }]],
    ),
  ];
  const rows = SIDES.map((side, at) => {
    const own = filtersOf(query, `${side}.`);
    const graded = sides[at].filter((number) => facetOf("standing", number) === "graded");
    const cells = columns.map(([, wanted], column) => {
      const tests = Object.entries(wanted);
      const count = graded.filter((number) => tests.every(([name, values]) => values.includes(facetOf(name, number)))).length;
      const narrowed = tests.map(([name, values]) => [name, values.filter((each) => !own.has(name) || own.has(name, each))]);
      const target = addressOf("responses", changed(own, { ...Object.fromEntries(narrowed), standing: "graded" }));
      const text = !column ? counted(count) : graded.length ? `${((100 * count) / graded.length).toFixed(1)}%` : "n/a";
      return element("td", count ? "" : "zero", count ? link(target, text) : text, element("small", "", column ? counted(count) : ""));
    });
    return element("tr", "", element("td", "text", [...own.values()].join(", ") || "all"), ...cells);
  });
  const headings = columns.map(([title]) => element("th", "", title));
  byId("tally").replaceChildren(element("thead", "", element("tr", "", element("th", "text", "side"), ...headings)), element("tbody", "", ...rows));
}

// For each problem that both sides answered: each side's responses to it, and the two to show first.
function pairsOf(sides) {
  const [lefts, rights] = sides.map((numbers) => Map.groupBy(numbers, (number) => index.problems[number]));
  return [...lefts].flatMap(([problem, own]) => {
    const others = rights.get(problem) ?? [];
    const firstPair = (test) => {
      const couples = [...own.map((each) => [each, others[0]]), ...others.map((each) => [own[0], each])];
      return others.length ? couples.find(([left, right]) => test(left, right)) : undefined;
    };
    const differing = firstPair((left, right) => facetOf("outcome", left) !== facetOf("outcome", right));
    const first = differing ?? firstPair((left, right) => left !== right);
    return first ? [{ members: [own, others], first, differs: Boolean(differing) }] : [];
  });
}

function sideOf(record, side, members) {
  const onStep = (step) => {
    pairing.current = card;
    note({ [`${side}.step`]: step });
  };
  const card = new Card(record, { isSource: isSource(), withQuestion: false, query: "", onStep });
  const node = element("div", "side", card.node);
  if (members.length > 1) {
    const words = (number) => visible(`${facetOf("model", number)}: ${facetOf("outcome", number)}, ${index.ids[number]}`);
    const menu = element("select", "", ...members.map((number) => new Option(words(number), number)));
    Object.assign(menu, { value: record.number, ariaLabel: `The response on the ${side}` });
    menu.addEventListener("change", () => go({ [side]: menu.value, [`${side}.step`]: null }, { replace: true }));
    node.prepend(menu);
  }
  node.addEventListener("pointerdown", () => (pairing.current = card));
  card.heading.addEventListener("click", (event) => event.preventDefault());
  card.setOpen(true);
  return [card, node];
}

function turnProblem(direction) {
  const pair = pairing.pairs[pairing.at + direction];
  if (pair) go({ ...NO_PAIR, left: pair.first[0], right: pair.first[1] }, { replace: true });
}

views.compare = {
  async show(query, isArrival) {
    if (isArrival && !query.size) {
      note(firstComparison());
      ({ query } = address());
    }
    const mine = ++latestPairing;
    byId("pair").ariaBusy = true;
    for (const set of setSides) set(query);
    const sides = SIDES.map((side) => select(query, `${side}.`));
    showTally(query, sides);
    const shared = pairsOf(sides);
    const differing = shared.filter((pair) => pair.differs);
    const pairs = (byId("differing").checked = query.has("differing")) ? differing : shared;
    const wanted = SIDES.map((side) => (query.has(side) ? Number(query.get(side)) : NaN));
    const at = Math.max(0, pairs.findIndex(({ members }) => members[0].includes(wanted[0]) || members[1].includes(wanted[1])));
    const pair = pairs[at];
    const numbers = pair?.members.map((members, side) => (members.includes(wanted[side]) ? wanted[side] : pair.first[side]));
    const records = await load(numbers ?? []);
    if (mine !== latestPairing || viewName() !== "compare") return;
    const drawn = records.map((record, side) => sideOf(record, SIDES[side], pair.members[side]));
    const cards = drawn.map(([card]) => card);
    pairing = { pairs, at, current: cards.find((card) => card.record["false step"]) ?? cards[0] };
    note({ left: numbers?.[0], right: numbers?.[1] });
    byId("shared").textContent = `Both sides answered ${several(shared.length, "problem")}; the outcomes differ on ${counted(differing.length)}.`;
    byId("problem").textContent = pair ? `problem ${counted(at + 1)} of ${counted(pairs.length)}` : "";
    byId("previous-problem").disabled = at === 0;
    byId("next-problem").disabled = at + 1 >= pairs.length;
    const questions = new Map(records.map((record) => [record.question, record]));
    byId("pair-question").className = questions.size > 1 ? "sides" : "";
    byId("pair-question").replaceChildren(...[...questions.values()].map((record) => questionOf(record, isSource())));
    byId("pair").replaceChildren(...drawn.map(([, node]) => node));
    cards.forEach((card, side) => card.reveal(query.get(`${SIDES[side]}.step`)));
    byId("pair").ariaBusy = false;
  },
  keys: { ...cardKeys(() => pairing.current), j: () => turnProblem(1), k: () => turnProblem(-1) },
};

byId("differing").addEventListener("change", ({ target }) => go({ differing: target.checked ? "" : null, ...NO_PAIR }));
byId("previous-problem").addEventListener("click", () => turnProblem(-1));
byId("next-problem").addEventListener("click", () => turnProblem(1));
