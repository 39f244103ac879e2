// A reader's disputes. They are kept by the response's fingerprint, so they outlast a new report of the same responses.

const STORED = "quus dispute ";
const OPINIONS = {
  step: { true: "it is true", false: "it is false", "no claim": "it is no claim, or quus misread it" },
  verdict: {
    sound: "the answer is right, and the work is sound",
    flawed: "the answer is right, but the work is flawed",
    "right answer": "the answer is right",
    "wrong answer": "the answer is wrong",
  },
};
const NOT_KEPT = "This browser does not let the page keep disputes. Save them as a file before you leave.";

const disputes = new Map();
const keyOf = ({ fingerprint, dispute, start, end }) => `${STORED}${fingerprint} ${dispute} ${start ?? 0}-${end ?? 0}`;
const isDispute = (each) =>
  Object.hasOwn(OPINIONS, each?.dispute) &&
  Object.hasOwn(OPINIONS[each.dispute], each.reader) &&
  [each.fingerprint, each.id, each.note].every((field) => typeof field === "string");

function parsedDispute(line) {
  try {
    const parsed = JSON.parse(line);
    return isDispute(parsed) ? parsed : null;
  } catch {
    return null;
  }
}

function complain(message) {
  Object.assign(byId("disputes-fault"), { textContent: message, hidden: !message });
}

function readDisputes() {
  try {
    const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(STORED));
    disputes.clear();
    for (const entry of stored.map(([, line]) => parsedDispute(line))) if (entry) disputes.set(keyOf(entry), entry);
  } catch {
    complain(NOT_KEPT);
  }
}

function keepDispute(key, entry) {
  if (entry) disputes.set(key, entry);
  else disputes.delete(key);
  try {
    if (entry) localStorage.setItem(key, JSON.stringify(entry));
    else localStorage.removeItem(key);
  } catch {
    complain(NOT_KEPT);
  }
  for (const node of document.querySelectorAll(".dispute")) if (node.dataset.key === key) wordDispute(node);
}

function wordDispute(node) {
  const entry = disputes.get(node.dataset.key);
  node.classList.toggle("disputed", Boolean(entry));
  node.textContent = entry ? `disputed: ${entry.reader}` : node.dataset.label;
  node.title = entry?.note ?? "";
}

// Offsets count characters as Python does.
function disputeOf(record, step) {
  const about = { fingerprint: record.fingerprint, id: record.id, model: record.model };
  if (!step) return { dispute: "verdict", ...about, quus: record.outcome };
  record.astral ??= [...record.response.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
  const [start, end] = [step.start, step.end].map((at) => at - record.astral.filter((each) => each < at).length);
  const text = record.response.slice(step.start, step.end);
  return { dispute: "step", ...about, step: step.number, start, end, text, quus: step.status };
}

function disputeButton(record, step) {
  const node = button("", () => editDispute(disputeOf(record, step)), "dispute");
  Object.assign(node.dataset, { key: keyOf(disputeOf(record, step)), label: step ? "dispute" : "Dispute" });
  wordDispute(node);
  return node;
}

function editDispute(subject) {
  const [dialog, key] = [byId("dispute"), keyOf(subject)];
  const earlier = disputes.get(key);
  const opposite = { proved: "false", verified: "flawed", consistent: "flawed", "wrong answer": "right answer" };
  byId("dispute-title").textContent = `quus says that this ${subject.dispute} is “${subject.quus}”`;
  byId("dispute-text").textContent = visible(String(subject.text ?? subject.id).slice(0, 600));
  const options = Object.entries(OPINIONS[subject.dispute]).map(([value, words]) => new Option(words, value));
  byId("dispute-reader").replaceChildren(...options);
  byId("dispute-reader").value = earlier?.reader ?? opposite[subject.quus] ?? options[0].value;
  byId("dispute-note").value = earlier?.note ?? "";
  byId("dispute-withdraw").hidden = !earlier;
  const closing = (entry) => () => {
    keepDispute(key, entry());
    dialog.close();
    if (viewName() === "disputes") showView(false);
  };
  byId("dispute-keep").onclick = closing(() => ({ ...subject, reader: byId("dispute-reader").value, note: byId("dispute-note").value }));
  byId("dispute-withdraw").onclick = closing(() => null);
  dialog.showModal();
}

// Pairs of a dispute and its response. The browser may hold those of other reports too.
async function ownDisputes() {
  const ids = new Set([...disputes.values()].map((entry) => entry.id));
  const records = await load(everyNumber.filter((number) => ids.has(index.ids[number])));
  const byPrint = new Map(records.toReversed().map((record) => [record.fingerprint, record]));
  return [...disputes.values()]
    .filter((entry) => byPrint.has(entry.fingerprint))
    .map((entry) => [entry, byPrint.get(entry.fingerprint)])
    .sort(([one, first], [other, second]) => first.number - second.number || (one.start ?? -1) - (other.start ?? -1));
}

views.disputes = {
  async show() {
    const own = await ownDisputes();
    const items = own.map(([entry, record]) => {
      const target = addressOf("responses", changed("", { ...naming(record.number), step: entry.step }));
      const what = `${record.id}, ${entry.step ? `step ${entry.step}` : "verdict"}`;
      const said = ` quus said “${entry.quus}”. You say that ${OPINIONS[entry.dispute][entry.reader]}. `;
      const quoted = entry.text ? [element("code", "", String(entry.text).slice(0, 300))] : [];
      const parts = [button("Edit", () => editDispute(entry)), element("div", "", ...quoted), element("p", "", entry.note)];
      return element("li", "", link(target, what), said, ...parts);
    });
    byId("disputes-list").replaceChildren(...items);
    byId("disputes-count").textContent = `${several(own.length, "dispute")} about this report's responses.`;
    const lines = own.map(([entry]) => `${JSON.stringify(entry)}\n`);
    byId("disputes-save").disabled = !own.length;
    byId("disputes-save").onclick = () => download("disputes.jsonl", "application/octet-stream", lines.join(""));
  },
};

byId("dispute-cancel").addEventListener("click", () => byId("dispute").close());
byId("disputes-load").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  const lines = (await file.text()).split("\n");
  const bad = lines.findIndex((line) => line.trim() && !parsedDispute(line));
  complain(bad < 0 ? "" : `${file.name}:${bad + 1}: this is not a dispute, so nothing was added.`);
  for (const entry of bad < 0 ? lines.map(parsedDispute) : []) if (entry) keepDispute(keyOf(entry), entry);
  target.value = "";
  showView(false);
});
// Another tab may add some.
addEventListener("storage", readDisputes);
readDisputes();
