// The figure of EM for the models and tasks in the address, in points, as wide as the other figures.

const SVG = "http://www.w3.org/2000/svg";
const CHART = { width: 504, row: 12, title: 16, axis: 24, margin: 34, character: 4.5, page: 9 };
const { looks, bars } = JSON.parse(byId("chart-data").textContent);
const choices = Object.fromEntries(["model", "task"].map((name) => [name, [...new Set(bars.map((bar) => bar[name]))].sort(collator.compare)]));

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const shortened = (text) => (text.length > 48 ? `${text.slice(0, 23)}…${text.slice(-24)}`.toWellFormed() : text);
const fillOf = (part) => (looks[part][1] ? `url(#hatch-${Object.keys(looks).indexOf(part)})` : looks[part][0]);
const box = (x, y, width, height, part) => shape("rect", { x, y, width, height, fill: fillOf(part), stroke: "#707070", "stroke-width": 0.3 });

function hatching([colour, hatch], number) {
  const d = { "/": "M0 4L4 0", "\\": "M0 0L4 4", ".": "M1.6 2h0.8" }[hatch[0]] ?? "";
  const tile = [shape("rect", { width: 4, height: 4, fill: colour }), shape("path", { d, stroke: "#707070", "stroke-width": 0.5 })];
  return shape("pattern", { id: `hatch-${number}`, width: 4, height: 4, patternUnits: "userSpaceOnUse" }, ...tile);
}

// With one model, its tasks share a panel.
function chartOf(chosen) {
  const [panelOf, rowOf] = new Set(chosen.map((bar) => bar.model)).size > 1 ? ["task", "model"] : ["model", "task"];
  const left = 8 + CHART.character * chosen.reduce((most, bar) => Math.max(most, shortened(bar[rowOf]).length), 0);
  const scale = CHART.width - left - CHART.margin;
  const nodes = [shape("defs", {}, ...Object.values(looks).map(hatching))];
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => [left + scale * share, String(Math.round(100 * share))]);
  let y = 0;
  for (const [title, rows] of Map.groupBy(chosen, (bar) => bar[panelOf])) {
    nodes.push(shape("text", { x: left, y: y + 11, "font-weight": "bold" }, shortened(title)));
    y += CHART.title;
    for (const [x] of ticks) nodes.push(shape("path", { d: `M${x} ${y}v${rows.length * CHART.row}`, stroke: "#e4e4e4", "stroke-width": 0.5 }));
    for (const bar of rows) {
      let x = left;
      for (const [part, count, href] of bar.parts) {
        const tip = shape("title", {}, `${bar.model}, ${part}: ${counted(count)} of ${counted(bar.n)}`);
        nodes.push(shape("a", { href, tabindex: -1 }, tip, box(x, y + 1.5, (scale * count) / bar.n, CHART.row - 3, part)));
        x += (scale * count) / bar.n;
      }
      const [low, high] = [bar.low, bar.high].map((share) => left + scale * share);
      nodes.push(
        shape("path", { d: `M${low} ${y + 4}v4m0-2H${high}m0-2v4`, stroke: "#1a1a1a", "stroke-width": 0.7, fill: "none" }),
        shape("text", { x: left - 4, y: y + 8.6, "text-anchor": "end" }, shortened(bar[rowOf])),
        shape("text", { x: CHART.width - 2, y: y + 8.6, "text-anchor": "end" }, bar.em),
      );
      y += CHART.row;
    }
  }
  nodes.push(...ticks.map(([x, label]) => shape("text", { x, y: y + 9, "text-anchor": "middle" }, label)));
  nodes.push(shape("text", { x: left + scale / 2, y: y + 19, "text-anchor": "middle" }, "% of responses; EM and its 95% interval"));
  y += CHART.axis;
  let x = 4;
  for (const part of Object.keys(looks).filter((each) => chosen.some((bar) => bar.parts.some(([name]) => name === each)))) {
    const width = 22 + CHART.character * part.length;
    if (x + width > CHART.width) [x, y] = [4, y + CHART.row];
    nodes.push(box(x, y + 2, 10, 7, part), shape("text", { x: x + 14, y: y + 8.4 }, part));
    x += width;
  }
  const size = { width: `${CHART.width}pt`, height: `${y + CHART.row}pt`, viewBox: `0 0 ${CHART.width} ${y + CHART.row}` };
  return shape("svg", { ...size, "font-size": 7.5, "font-family": "DejaVu Sans, Arial, sans-serif" }, ...nodes);
}

const quoted = (word) => (/^[\w./:=@][\w./:=@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

for (const [name, values] of Object.entries(choices)) {
  const boxes = values.map((value) => Object.assign(element("input"), { type: "checkbox", name, value }));
  // An empty value stands for none, since no value stands for all.
  const choose = (chosen) => go({ [name]: chosen.length === values.length ? null : chosen.length ? chosen : "" }, { replace: true });
  const parent = byId(`chart-${name}`);
  parent.append(button("All", () => choose(values)), button("None", () => choose([])));
  parent.append(...boxes.map((each) => element("label", "", each, " ", each.value)));
  parent.addEventListener("change", () => choose(boxes.filter((each) => each.checked).map((each) => each.value)));
}

views.figure = {
  show(query) {
    const isChosen = (name, value) => !query.has(name) || query.has(name, value);
    for (const each of document.querySelectorAll(".choices input")) each.checked = isChosen(each.name, each.value);
    const chosen = bars.filter((bar) => isChosen("model", bar.model) && isChosen("task", bar.task));
    byId("chart").replaceChildren(...(chosen.length ? [chartOf(chosen)] : []));
    byId("chart-save").disabled = !chosen.length;
    const inches = parseFloat(byId("chart").firstChild?.getAttribute("height")) / 72;
    const advice = inches > CHART.page ? ", which is more than a page: choose fewer, or use the command below" : "";
    byId("chart-size").textContent = chosen.length ? `7 by ${inches.toFixed(1)} inches${advice}.` : "No graded response is chosen.";
    const options = [...query].filter(([name, value]) => choices[name]?.includes?.(value)).map(([name, value]) => ` --${name === "task" ? "only-task" : name}=${quoted(value)}`);
    byId("chart-command").textContent = `quus report AUDITS --files FOLDER${options.join("")}`;
  },
};

byId("chart-save").addEventListener("click", () => {
  const copy = byId("chart").firstChild.cloneNode(true);
  for (const each of copy.querySelectorAll("a")) each.replaceWith(each.lastChild);
  download("em.svg", "image/svg+xml", new XMLSerializer().serializeToString(copy));
});
