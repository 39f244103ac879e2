// One response, with each step marked in the text and explained beside its line. Text only ever enters as text nodes.

// The gravest first: where steps overlap, it gives the colour.
const SIGNS = { refuted: "✗", undecided: "?", retracted: "↺", proved: "✓", assumed: "○" };
// Characters that would hide, or reorder the text around them.
const HIDDEN = /(?![\n\t]|\r\n|\r$)[\p{Cc}\p{Cf}\p{Cs}]/gu;
const LONG_QUESTION = 700;

const visible = (text) =>
  text.replace(HIDDEN, (character) => `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

function card(record, isOpen) {
  const about = [record.model, record.task, record.size && `size ${record.size}`, record.cause];
  if (record.standing === "no gold answer") about.unshift(record.standing);
  const heading = element(
    "summary",
    "",
    element("span", `outcome ${record.outcome.replace(" ", "-")}`, record.outcome),
    element("b", "id", record.id),
    element("span", "about", about.filter(Boolean).join(" · ")),
  );
  const node = element("details", "card", heading);
  const fill = () => node.open && node.children.length === 1 && node.append(body(record));
  node.addEventListener("toggle", fill);
  node.open = isOpen;
  fill();
  return node;
}

function body({ question, response, steps, facts, more }) {
  const node = element("div", "body");
  const asked = element("div", "question", question);
  // A few-shot prompt has its own problem last.
  const preview = `question: … ${question.slice(-160).toWellFormed()}`;
  if (question) node.append(question.length > LONG_QUESTION ? folded(preview, asked) : asked);
  node.append(response ? annotated(response, steps) : element("p", "about", "(no response)"), definitions(facts));
  if (more.length) node.append(folded("other fields", definitions(more)));
  return node;
}

const folded = (title, content) => element("details", "", element("summary", "", title), content);

function definitions(pairs) {
  const list = element("dl", "facts");
  for (const [name, value] of pairs) list.append(element("dt", "", name), element("dd", "", value));
  return list;
}

function annotated(text, rows) {
  const steps = rows
    .toSorted((one, other) => one[0] - other[0])
    .map(([start, end, status, ...evidence], at) => ({ start, end, status, evidence, number: at + 1, marks: [] }));
  const starting = Map.groupBy(steps, (step) => step.start);
  const ending = Map.groupBy(steps, (step) => step.end);
  const breaks = [...text.matchAll(/\n/g)].flatMap((match) => [match.index, match.index + 1]);
  const cuts = [...new Set([0, text.length, ...breaks, ...starting.keys(), ...ending.keys()])].sort((a, b) => a - b);

  const node = element("div", "response");
  const open = new Set();
  let line, notes;
  const newLine = () => node.append((line = element("div", "line")), (notes = element("div", "notes")));
  newLine();
  for (const [at, cut] of cuts.entries()) {
    for (const step of starting.get(cut) ?? []) open.add(step);
    for (const step of ending.get(cut) ?? []) {
      open.delete(step);
      line.append(tag(step));
      notes.append(explanation(step));
    }
    const piece = text.slice(cut, cuts[at + 1] ?? cut);
    // Lines with nothing to explain stay in one block, so that a long note does not push them apart.
    if (piece === "\n" && (notes.hasChildNodes() || endsAStep(cuts, at + 1))) {
      line.append("\n");
      newLine();
    } else if (open.size && piece.trim()) {
      line.append(marked(piece, [...open]));
    } else {
      line.append(visible(piece));
    }
  }
  return node;

  function endsAStep(cuts, from) {
    for (let at = from; at < cuts.length; at++) {
      if (ending.has(cuts[at])) return true;
      if (text[cuts[at]] === "\n") break;
    }
    return false;
  }
}

function marked(piece, steps) {
  const status = Object.keys(SIGNS).find((each) => steps.some((step) => step.status === each));
  const node = element("mark", status, piece);
  for (const step of steps) step.marks.push(node);
  return node;
}

// Its sign and number come from the style sheet, so that copying the response copies only the response.
function tag(step) {
  const node = element("span", `tag ${step.status}`);
  node.dataset.label = `${SIGNS[step.status]}${step.number}`;
  return pointsAt(step, node);
}

function explanation(step) {
  const [rule, read, expected, found, counterexample, note] = step.evidence;
  const heading = element("b", "", `${SIGNS[step.status]}${step.number} ${step.status}`);
  const node = element("div", `note ${step.status}`, heading, " ", element("i", "", (rule ?? "").replaceAll("_", " ")));
  if (read) node.append(" ", element("code", "", read));
  for (const [name, value] of Object.entries({ expected, found, counterexample })) {
    if (value !== null) node.append(element("div", "", `${name} `, element("code", "", value)));
  }
  if (note) node.append(element("div", "", note));
  node.tabIndex = 0;
  return pointsAt(step, node);
}

// Steps overlap, so pointing at one outlines exactly its own text.
function pointsAt(step, node) {
  step.marks.push(node);
  for (const [event, isOn] of Object.entries({ mouseenter: true, focus: true, mouseleave: false, blur: false })) {
    node.addEventListener(event, () => step.marks.forEach((mark) => mark.classList.toggle("pointed", isOn)));
  }
  return node;
}

