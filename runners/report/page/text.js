// Model text on the page: as source, or with its mathematics and Markdown typeset. It only ever enters as text nodes.

// The gravest first: where steps overlap, it gives the colour.
const SIGNS = { refuted: "✗", undecided: "?", retracted: "↺", proved: "✓", assumed: "○" };
// Characters that would hide, or reorder the text around them.
const HIDDEN = /(?![\n\t]|\r\n|\r$)[\p{Cc}\p{Cf}\p{Cs}]/gu;

const visible = (text) =>
  text.replace(HIDDEN, (character) => `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

function button(label, action, className = "") {
  const node = Object.assign(element("button", className, label), { type: "button" });
  node.addEventListener("click", action);
  return node;
}

const link = (href, ...children) => Object.assign(element("a", "", ...children), { href });

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(link(href), { download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function marked(node, steps) {
  node.classList.add(Object.keys(SIGNS).find((each) => steps.some((step) => step.status === each)));
  for (const step of steps) step.marks.push(node);
  return node;
}

// Mathematics. Any other element becomes a row, so nothing is hidden, coloured, linked or fetched.

const MATHML = "http://www.w3.org/1998/Math/MathML";
const TOKENS = new Set(["mi", "mn", "mo", "mtext"]);
const ROWS = new Set(["math", "mrow", "mtd", "msqrt"]);
const LAYOUTS = /^(mfrac|mroot|msu[bp]|msubsup|munder|mover|munderover|mmultiscripts|mprescripts|mtable|mtr|mspace)$/;
const ATTRIBUTES =
  /^(accent|accentunder|displaystyle|form|largeop|linethickness|[lr]space|m(ax|in)size|mathvariant|movablelimits|notation|scriptlevel|stretchy|symmetric|width)$/;
// A word, or a length that is too small to push anything out of sight.
const VALUES = /^([a-z ]+|-?0(\.\d+)?(em)?|[1-3](\.\d+)?(em)?)$/;
const CELL_STYLES = /^(text-align|justify-items|padding-(left|right)|border-(top|right|bottom|left))$/;
const RELATIONS = /^[=≈≠<>≤≥≡⇒⟹→⟺,;]$/u;
const ink = (text) => [...text.replace(/[\s\u2061-\u2064]/gu, "")].length;

const mathElement = (tag) => document.createElementNS(MATHML, tag);

// One or more <math>, since a browser breaks lines only between them.
function typeset([start, end, isDisplay, mathml, cuts], steps) {
  // Where a step's edge in the formula is not known, all of the formula is marked.
  const spans = steps.map((step) => [cuts[step.start] ?? 0, cuts[step.end] ?? Infinity, step]);
  let drawn = 0;

  // Returns the copy, the steps that hold all of it, and whether it draws anything.
  function copied(source) {
    // Only Firefox draws an enclosure, so the style sheet draws it for all.
    const tag = source.localName.replace("menclose", "mrow");
    const node = mathElement(TOKENS.has(tag) || ROWS.has(tag) || LAYOUTS.test(tag) ? tag : "mrow");
    for (const { name, value } of source.attributes) {
      if (ATTRIBUTES.test(name) && VALUES.test(value)) node.setAttribute(name, value);
    }
    for (const rule of tag === "mtd" ? (source.getAttribute("look") ?? "").split(";") : []) {
      const [name, value] = rule.split(":").map((each) => each.trim());
      if (CELL_STYLES.test(name)) node.style.setProperty(name, value);
    }
    const from = drawn;
    if (TOKENS.has(tag)) drawn += ink((node.textContent = source.textContent));
    const children = TOKENS.has(tag) ? [] : [...source.children].map(copied);
    const touching = spans.filter(([first, last]) => first < drawn && from < last);
    const isWhole = TOKENS.has(tag) || touching.every(([first, last]) => first <= from && drawn <= last);
    const stays = isWhole && !["math", "mtable", "mtr", "mtd"].includes(tag) && children.every((each) => !each.isMarked);
    const own = touching.map((span) => span[2]);
    if (stays) node.append(...children.map((each) => each.node));
    else if (tag === "math") return children;
    else node.append(...(ROWS.has(tag) ? markedRuns(children) : children.map((each) => markedRuns([each])[0])));
    return { node, steps: stays ? own : [], isBlank: stays && from === drawn, isMarked: !stays };
  }

  // The page's policy refuses style attributes, even in a document that is only parsed.
  const inert = mathml.replace(/(<\w+[^<>]*?) style=/g, "$1 look=");
  const pieces = [[]];
  for (const child of copied(new DOMParser().parseFromString(inert, "text/html").querySelector("math"))) {
    pieces.at(-1).push(child);
    if (RELATIONS.test(child.node.textContent)) pieces.push([]);
  }
  const node = element("span", isDisplay ? "formula display" : "formula");
  for (const piece of pieces.filter((each) => each.length)) {
    const math = mathElement("math");
    math.setAttribute("displaystyle", isDisplay);
    math.append(...markedRuns(piece));
    node.append(math);
  }
  return node;
}

// Makes marks as tall as a line, whatever their letters.
function strut() {
  const node = mathElement("mspace");
  node.setAttribute("height", "0.8em");
  node.setAttribute("depth", "0.22em");
  return node;
}

// Neighbours that are in the same steps share one mark.
function markedRuns(children) {
  const nodes = [];
  let run = null;
  for (const { node, steps, isBlank } of children) {
    const isSame = run?.steps.length === steps.length && steps.every((step, at) => step === run.steps[at]);
    if (!isSame && !isBlank) {
      run = steps.length ? { steps, node: marked(mathElement("mrow"), steps) } : null;
      if (run) nodes.push(run.node);
      run?.node.append(strut());
    }
    if (run) run.node.append(node);
    else nodes.push(node);
  }
  return nodes;
}

// Markdown, as spans of the source, so that the steps keep their places. Each named group is a class.

const MARKDOWN = [
  /^(?<syntax>#{1,6} +)(?<heading>.+)/dgs,
  /^(?<syntax>\s*(?:-{3,}|\*{3,}|_{3,})\s*)$/dg,
  /^ *(?<bullet>\*) +(?=\S)/dg,
  // Not between operands, where two stars are a power.
  /(?<![\w)*])(?<syntax>\*\*)(?<strong>[^\s*](?:[^*]|\*(?!\*)){0,500}?)(?<!\s)(?<syntax2>\*\*)(?![\d(*])/dg,
  /(?<!`)(?<syntax>`)(?<code>[^`\n]{1,500})(?<syntax2>`)/dg,
];

function markdownSpans(line, offset) {
  return MARKDOWN.flatMap((pattern) => [...line.matchAll(pattern)]).flatMap(({ indices }) =>
    Object.entries(indices.groups).map(([name, [start, end]]) => [offset + start, offset + end, name.replace("2", "")]),
  );
}

// The nodes for `text` from `start` to `end`. With no `formulas`, it is shown as source. `after(step)` follows a step.
function rendered(text, start, end, steps, formulas, after = () => []) {
  const starting = new Map((formulas ?? []).map((formula) => [formula[0], formula]));
  const spans = formulas ? markdownSpans(text.slice(start, end), start) : [];
  const edges = [...steps.flatMap((step) => [step.start, step.end]), ...spans.flatMap((span) => span.slice(0, 2))];
  const cuts = [...new Set([...edges, ...starting.keys(), end])].filter((cut) => cut <= end).sort((a, b) => a - b);
  const nodes = [];
  let at = start;
  for (const cut of cuts) {
    while (at < cut) {
      const formula = starting.get(at);
      const [from, to] = [at, (at = formula ? formula[1] : cut)];
      const over = steps.filter((step) => step.start < to && from < step.end);
      const looks = spans.filter((span) => span[0] <= from && to <= span[1]).map((span) => span[2]);
      const piece = text.slice(from, to);
      const node = formula ? typeset(formula, over) : element(over.length && piece.trim() ? "mark" : "span", "", piece);
      if (node.localName === "mark") marked(node, over);
      node.classList.add(...looks);
      nodes.push(node, ...over.filter((step) => step.end <= to).flatMap(after));
    }
  }
  return nodes;
}

// Where the lines of `text` start and end. A formula stays on one line, and a line ends at each of `breaks`.
function linesOf(text, formulas, breaks = []) {
  const ends = [...new Set([...[...text.matchAll(/\n/g)].map((match) => match.index + 1), ...breaks, text.length])];
  const lines = [];
  let [start, next, own] = [0, 0, []];
  for (const end of ends.sort((a, b) => a - b)) {
    while (formulas?.[next]?.[0] < end) own.push(formulas[next++]);
    if (end <= start || own.at(-1)?.[1] > end) continue;
    lines.push({ start, end, formulas: formulas && own, steps: [] });
    [start, own] = [end, []];
  }
  // Only under a heading and its rule are bars those of a table, and not of an absolute value.
  const sources = lines.map((line) => text.slice(line.start, line.end).trim());
  for (const [at, line] of lines.entries()) {
    const isRow = sources[at].startsWith("|") && sources[at].endsWith("|");
    line.isInTable = isRow && (lines[at - 1]?.isInTable || TABLE_RULE.test(sources[at + 1] ?? ""));
  }
  return lines;
}

const TABLE_RULE = /^\|( *:?-+:? *\|)+$/;

function lineNode(text, { start, end, steps, formulas, isInTable }, after) {
  const source = text.slice(start, end);
  if (!formulas) return element("div", "line source", ...rendered(text, start, end, steps, null, after));
  if (!isInTable) {
    const last = start + source.trimEnd().length;
    const ending = steps.filter((step) => last < step.end && step.end <= end).flatMap(after ?? (() => []));
    return element("div", "line", ...rendered(text, start, last, steps, formulas, after), ...ending);
  }
  if (TABLE_RULE.test(source.trim())) return element("div", "line rule");
  const bars = [...source.matchAll(/\|/g)]
    .map((match) => start + match.index)
    .filter((bar) => !formulas.some((formula) => formula[0] < bar && bar < formula[1]));
  const cells = bars.slice(1).map((bar, at) => rendered(text, bars[at] + 1, bar, steps, formulas, after));
  return element("div", "line cells", ...cells.map((nodes) => element("span", "", ...nodes)));
}

const passage = (className, text, formulas) =>
  element("div", className, ...linesOf(text, formulas).map((line) => lineNode(text, line)));
