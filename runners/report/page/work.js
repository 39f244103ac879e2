// A response's work: each line with its steps marked, and the notes on them beside it. What is not wrong folds away.

const LONG_LINES = 60;
const SHORTEST_FOLD = 10;
const CONTEXT_LINES = 3;
const EXCERPT_MARGIN = 100;
const PARTS = {
  thinking: "Thinking, not audited",
  "read thinking": "Thinking",
  prompt: "The prompt, repeated",
  run_on: "Run-on, not audited",
};

class Work {
  // `tools(step)` gives the note's heading link and its other controls.
  constructor(record, isSource, tools) {
    // A line break that JSON wrote as two characters is one again, and the offsets stay.
    const breaks = new Set(isSource ? [] : record.breaks);
    const text = record.response.replace(/\\n/g, (escape, at) => (breaks.has(at) ? " \n" : escape));
    Object.assign(this, { text, tools, folds: [] });
    this.steps = (text ? record.steps : [])
      .toSorted((one, other) => one[0] - other[0])
      .map(([start, end, status, used, ...evidence], at) => ({ start, end, status, used, evidence, number: at + 1, marks: [] }));
    const having = (status) => this.steps.filter((step) => step.status === status);
    // Under --strict a retracted step counts. With no false step, what holds the verdict back is an undecided one.
    const kinds = [having("refuted"), record.outcome === "false step" ? having("retracted") : [], having("undecided")];
    this.errors = kinds.find((steps) => steps.length) ?? [];
    this.lines = linesOf(this.text, isSource ? null : record.formulas, record.parts.flatMap((part) => part.slice(0, 2)));
    let at = 0;
    for (const step of this.steps) {
      while (this.lines[at + 1]?.start <= step.start) at++;
      step.lines = [];
      for (let each = at; each === at || this.lines[each]?.start < step.end; each++) {
        this.lines[each].steps.push(step);
        step.lines.push(this.lines[each]);
      }
    }
    this.node = element("div", "response");
    const partOf = (line) => record.parts.find(([start, end]) => start <= line.start && line.start < end);
    for (const [part, lines] of runsOf(this.lines, partOf)) {
      const rows = () => this.#rows(lines);
      this.node.append(...(part ? [this.#fold("part", PARTS[part[2]] ?? "Not audited", lines, rows)] : rows()));
    }
  }

  #rows(lines) {
    const errors = new Set(this.errors);
    const kept = new Set([...lines.slice(0, CONTEXT_LINES), ...lines.slice(-2 * CONTEXT_LINES)]);
    for (const [at, line] of lines.entries()) {
      if (!line.steps.some((step) => errors.has(step))) continue;
      for (const near of lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1)) kept.add(near);
    }
    const isLong = lines.length > LONG_LINES && lines.some((line) => line.steps.length);
    return runsOf(lines, (line) => kept.has(line)).flatMap(([isKept, run]) => {
      const rows = () => run.map((line) => this.#row(line));
      return isKept || !isLong || run.length < SHORTEST_FOLD ? rows() : [this.#fold("stretch", "", run, rows)];
    });
  }

  #row(line) {
    const notes = line.steps.filter((step) => step.lines.at(-1) === line).map((step) => (step.note = this.explanation(step)));
    const row = element("div", "row", lineNode(this.text, line, (step) => [stepTag(step)]));
    if (notes.length) row.append(element("div", "notes", ...notes));
    return row;
  }

  // A fold is filled when it first opens, so that a trace of thousands of steps costs only what is read.
  #fold(className, title, lines, content) {
    const steps = [...new Set(lines.flatMap((line) => line.steps))];
    const statuses = Map.groupBy(steps, (step) => step.status);
    const tallies = Object.keys(SIGNS)
      .filter((status) => statuses.has(status))
      .map((status) => element("mark", status, `${SIGNS[status]} ${counted(statuses.get(status).length)} ${status}`));
    const summary = element("summary", "", element("b", "", title), several(lines.length, "line"), ...tallies);
    const node = element("details", `fold ${className}`, summary);
    const fill = () => node.children.length === 1 && node.append(element("div", "", ...content()));
    node.addEventListener("toggle", () => node.open && fill());
    this.folds.push({ node, fill, start: lines[0].start, end: lines.at(-1).end });
    return node;
  }

  // Filling a fold adds those within it to the list, so the loop reaches them too.
  unfold(start = 0, end = Infinity) {
    for (const fold of this.folds) {
      if (fold.end <= start || end <= fold.start) continue;
      fold.fill();
      fold.node.open = true;
    }
  }

  reveal(step) {
    this.unfold(step.lines[0].start, step.lines.at(-1).end);
    for (const mark of this.current?.marks ?? []) mark.classList.remove("current");
    this.current = step;
    for (const mark of step.marks) mark.classList.add("current");
    step.note.focus({ preventScroll: true });
    (step.marks.find((mark) => this.node.contains(mark)) ?? step.note).scrollIntoView({ block: "center" });
  }

  // The step with a little of the text around it.
  excerpt(step) {
    const formulas = step.lines[0].formulas && step.lines.flatMap((line) => line.formulas);
    const [first, last] = [step.lines[0].start, step.lines.at(-1).end];
    let start = Math.max(first, this.text.lastIndexOf(" ", step.start - EXCERPT_MARGIN) + 1);
    let end = Math.min(last, (this.text.indexOf(" ", step.end + EXCERPT_MARGIN) + 1 || Infinity) - 1);
    for (const formula of formulas ?? []) {
      if (formula[0] < start && start < formula[1]) start = formula[0];
      if (formula[0] < end && end < formula[1]) end = formula[1];
    }
    const nodes = rendered(this.text, start, end, [{ ...step, marks: [] }], formulas);
    return element("div", `excerpt${formulas ? "" : " source"}`, start > first ? "… " : "", ...nodes, end < last ? " …" : "");
  }

  explanation(step) {
    const [rule, read, expected, found, counterexample, remark] = step.evidence;
    const [heading, ...controls] = this.tools(step);
    heading.append(element("b", "", `${SIGNS[step.status]}${step.number} ${step.status}`));
    const node = element("div", `note ${step.status}`, heading, " ", element("i", "", (rule ?? "").replaceAll("_", " ")));
    if (read) node.append(" ", element("code", "", read));
    for (const [name, value] of Object.entries({ expected, found, counterexample })) {
      if (value !== null) node.append(element("div", "", `${name} `, element("code", "", value)));
    }
    if (remark) node.append(element("div", "", remark));
    if (step.status === "refuted" && step.used !== null) {
      node.append(element("div", "use", step.used ? "The answer rests on it." : "A side check: the answer does not rest on it."));
    }
    node.append(...controls);
    node.tabIndex = -1;
    return pointsAt(step, node);
  }
}

// Pairs of a key and the neighbours that share it.
function runsOf(items, keyOf) {
  const runs = [];
  for (const item of items) {
    const key = keyOf(item);
    if (!runs.length || runs.at(-1)[0] !== key) runs.push([key, []]);
    runs.at(-1)[1].push(item);
  }
  return runs;
}

// Its sign and number come from the style sheet, so that copying the response copies only the response.
function stepTag(step) {
  const node = element("span", `tag ${step.status}`);
  node.dataset.label = `${SIGNS[step.status]}${step.number}`;
  return pointsAt(step, node);
}

// Steps overlap, so pointing at one outlines exactly its own text.
function pointsAt(step, node) {
  step.marks.push(node);
  for (const [event, isOn] of Object.entries({ mouseenter: true, focusin: true, mouseleave: false, focusout: false })) {
    node.addEventListener(event, () => step.marks.forEach((mark) => mark.classList.toggle("pointed", isOn)));
  }
  return node;
}
