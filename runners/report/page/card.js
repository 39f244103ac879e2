// One response: its verdict, its answer and its first error, and then the question and the work.

const LONG_QUESTION = 1800;
const VERDICTS = {
  verified: "The answer is right, and the steps prove it.",
  consistent: "The steps are true and lead to the answer, but were not matched to a reference.",
  undecided: "quus could not read or decide some of the work, which may well be sound.",
  incomplete: "No step is false, but the steps do not lead to the answer.",
  "false step": "A step is false.",
  "wrong answer": "The answer is wrong.",
  "no answer": "No answer is stated.",
  truncated: "The response ran out of tokens before its answer.",
  invalid: "The record is unusable, and counts in no rate.",
};
const FALSE_STEPS = {
  "the answer rests on it": "The answer is right, but rests on a false step.",
  "in a side check": "The answer is right. A side check has a false step, which the answer does not rest on.",
};

const badge = (outcome) => element("span", `outcome ${outcome.replace(" ", "-")}`, outcome);
const folded = (title, content) => element("details", "", element("summary", "", title), content);

function definitions(pairs) {
  const list = element("dl", "facts");
  for (const [name, value] of pairs) list.append(element("dt", "", name), element("dd", "", value));
  return list;
}

function questionOf({ question, questionFormulas }, isSource) {
  const asked = passage("question", question, isSource ? null : questionFormulas);
  // A few-shot prompt has its own problem last.
  return question.length > LONG_QUESTION ? folded(`question: … ${question.slice(-160).toWellFormed()}`, asked) : asked;
}

class Card {
  #work;

  // `context` has `isSource`, `withQuestion`, `query` for its links, and `onStep(step)` to enter a move in the address.
  constructor(record, context) {
    Object.assign(this, { record, context });
    const use = record["false step"] && `false step: ${record["false step"]}`;
    const about = [record.model, record.task, record.size && `size ${record.size}`, use || record.cause];
    if (record.standing === "no gold answer") about.unshift(record.standing);
    const name = [badge(record.outcome), element("b", "id", record.id), element("span", "about", about.filter(Boolean).join(" · "))];
    this.heading = element("summary", "", ...name);
    this.node = element("details", "card", this.heading);
    this.node.addEventListener("toggle", () => this.node.open && this.setOpen(true));
  }

  setOpen(isOpen) {
    if (isOpen && !this.#work) this.node.append(this.#body());
    this.node.open = isOpen;
  }

  // By its number. Returns whether there is such a step.
  reveal(number) {
    const step = this.#work?.steps[number - 1];
    if (!step) return false;
    this.#work.reveal(step);
    this.#count();
    return true;
  }

  // To the next error, or with -1 the one before, and round at the ends.
  move(direction) {
    const { errors, current } = this.#work;
    const isPast = (step) => current && (step.number - current.number) * direction > 0;
    const step = direction > 0 ? (errors.find(isPast) ?? errors[0]) : (errors.findLast(isPast) ?? errors.at(-1));
    if (step) this.#visit(step);
  }

  dispute() {
    editDispute(disputeOf(this.record, this.#work.current));
  }

  #visit(step) {
    this.reveal(step.number);
    this.context.onStep(step.number);
  }

  #count() {
    const { errors, current } = this.#work;
    const noun = errors[0]?.status === "undecided" ? "undecided step" : "error";
    const at = errors.indexOf(current) + 1;
    this.place.textContent = at ? `${noun} ${at} of ${counted(errors.length)}` : several(errors.length, noun);
  }

  #body() {
    const { record, context } = this;
    const name = naming(record.number);
    const target = (step) => addressOf("responses", changed(context.query, { ...name, step: step?.number }));
    const work = (this.#work = new Work(record, context.isSource, (step) => {
      const heading = link(target(step));
      heading.title = "A link to this step";
      heading.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.#visit(step);
      });
      return [heading, disputeButton(record, step)];
    }));
    const node = element("div", "body", this.#toolbar(target()), this.#finding());
    if (record.question && context.withQuestion) node.append(questionOf(record, context.isSource));
    node.append(record.response ? work.node : element("p", "about", "(no response)"));
    if (record.lifting.length) node.append(definitions(record.lifting));
    if (record.more.length) node.append(folded("other fields", definitions(record.more)));
    return node;
  }

  #toolbar(target) {
    const { record } = this;
    const node = element("div", "tools");
    if (this.#work.errors.length) {
      this.place = element("span", "place");
      const [back, on] = [button("↑", () => this.move(-1), "earlier"), button("↓", () => this.move(1), "later")];
      [back.ariaLabel, on.ariaLabel] = [back.title, on.title] = ["Previous error (p)", "Next error (n)"];
      node.append(element("span", "", back, " ", on, " ", this.place));
    }
    this.place ??= element("span", "");
    this.#count();
    const source = button("Source", toggleSource, "as-source");
    source.ariaPressed = this.context.isSource;
    node.append(source);
    if (this.#work.folds.length) node.append(button("Unfold all", () => this.#work.unfold(), "unfold"));
    node.append(disputeButton(record), link(target, "Link"));
    const others = everyNumber.filter((each) => index.problems[each] === index.problems[record.number] && each !== record.number);
    if (others.length && this.context.withQuestion) {
      node.append(link(comparing(record.number, others), `Compare with ${several(others.length, "other")}`));
    }
    return node;
  }

  #finding() {
    const { record } = this;
    const isRight = record.outcome === "false step" && record.standing === "graded";
    const verdict = (isRight && FALSE_STEPS[record["false step"]]) || VERDICTS[record.outcome];
    const answers = record.answers.map((answer, at) => [
      ["stated", "gold"][at],
      answer ? passage("", answer[0], this.context.isSource ? null : answer[1]) : "(none)",
    ]);
    const node = element("div", "finding", element("p", "verdict", verdict), definitions([...answers, ...record.facts]));
    const { errors } = this.#work;
    const titles = new Map([[errors[0], errors[0]?.status === "undecided" ? "First undecided step" : "First error"]]);
    const used = errors.find((step) => step.status === "refuted" && step.used);
    if (!titles.has(used)) titles.set(used, "First error that the answer rests on");
    for (const [step, title] of titles) {
      if (!step) continue;
      const quoted = element("div", "", button(`${title} ↓`, () => this.#visit(step), "first"), this.#work.excerpt(step));
      node.append(element("div", "row", quoted, this.#work.explanation(step)));
    }
    return node;
  }
}

const isSource = () => address().query.has("source");
const toggleSource = () => go({ source: isSource() ? null : "" }, { replace: true });

// The keys that act on a card, of which `current()` is the one to act on.
const cardKeys = (current) => ({
  n: () => current()?.move(1),
  p: () => current()?.move(-1),
  d: () => current()?.dispute(),
  s: toggleSource,
});
