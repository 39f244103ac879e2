"""Responses to one ordering problem, in the styles that models write."""

import pytest
from proofs import is_accepted, proposal
from quus.verifier import audit
from quus.verifier.extending import Waiver

PROBLEM = {"greater": [["Clara", "David"], ["Boris", "Alice"], ["Alice", "Clara"], ["Boris", "Clara"]]}
WORK = "Boris is taller than Alice.\nAlice is taller than Clara.\nDavid is shorter than Clara."
ANSWER = "Answer: Boris, Alice, Clara, David"

SOUND = [
    f"{WORK}\n{ANSWER}",
    """Let's analyze the given statements step by step:

1. **Clara is taller than David.**
2. **Alice is shorter than Boris.** This means Boris is taller than Alice.
3. **Alice is taller than Clara.**
4. **Boris is taller than Clara.**

From statements 2 and 3, we get Boris > Alice > Clara. Combining this with statement 1 (Clara > David):

Boris > Alice > Clara > David

So Boris is the tallest and David is the shortest.

**Answer: Boris, Alice, Clara, David**""",
    r"""We need to order the 4 people from tallest to shortest.

### Step 1: Rewrite the clues
- \( \text{Clara} > \text{David} \)
- \( \text{Boris} > \text{Alice} \)
- \( \text{Alice} > \text{Clara} \)

### Step 2: Combine them
By transitivity, the order from tallest to shortest is:
1. Boris (tallest)
2. Alice
3. Clara
4. David (shortest)""",
    """There are four people: Alice, Boris, Clara, and David.
First, no one is taller than Boris, so Boris must be the tallest. Alice is shorter than Boris but taller than Clara, so
Alice is second. Clara is taller than David, who is therefore the shortest.
Answer: Boris, Alice, Clara, David.""",
    "B > A, A > C, C > D (and B > C is consistent).\n\nAnswer: Boris, Alice, Clara, David",
    f"{WORK}\nFrom shortest to tallest: David, Clara, Alice, Boris.\n{ANSWER}",
    f"{WORK}\nBoris is taller than Alice, Clara and David. Clara is between Alice and David.\n{ANSWER}",
    f"{WORK}\nThe tallest is Boris. The next tallest is Alice. David is not taller than Alice.\n{ANSWER}",
    f"Alice is taller than Boris. Wait, I misread that.\n{WORK}\n{ANSWER}",
    f"Now let's place David.\n{WORK}\nSo the order is Boris, then Alice, then Clara, and finally David.",
    f"<think>Maybe David > Boris.</think>{WORK}\n$\\boxed{{\\text{{Boris, Alice, Clara, David}}}}$",
    f'Let ">" mean "is taller than".\n{WORK}\nI see no contradiction. A check agrees.\n{ANSWER}',
    f"{WORK}\nSo Boris is the tallest, followed by Alice, then Clara, with David being the shortest.\n{ANSWER}",
    f"{WORK}\nAlice > Clara, so Clara comes next.\nAnswer: Boris (tallest), Alice, Clara, David (shortest)",
]
FALSE = [
    "David is taller than Alice.",
    "Alice is shorter than David, so we go on.",
    "Clara is taller than David, who is taller than Boris.",
    "Alice is taller than Clara and shorter than David.",
    "Alice > Clara > David > Boris",
]
NOT_SHOWN = [
    "Alice is the tallest.",
    "The shortest is Clara.",
    "Tallest:\n- Alice",
    "Who is the tallest? Alice.",
    "Alice is third.",
    "Alice is 3rd.",
    "Alice is number 1.",
    "Alice comes first.",
    "Alice comes after David.",
    "Boris comes immediately before Clara.",
    "Nobody is taller than Alice.",
    "Alice is taller than everyone else.",
    "Alice is not taller than David.",
    "Alice is taller than Clara and Boris.",
    "Alice and David are taller than Clara.",
    "David is between Boris and Clara.",
    "David towers over Boris.",
    "David is bigger.",
    "Boris and Alice are the same height.",
    "Boris and Alice tie.",
    "Alice is as tall as Boris.",
    "Alice = Boris",
    "Alice ≥ Boris",
    "D > B",
    "X > Y",
    "She is the tallest.",
    "Zoe is taller than Boris.",
    "Boris is older than Alice.",
    "So far we have Alice, Boris, Clara.",
    "The people in order: Alice, Boris, Clara.",
    "Let's rank the people: Alice, Boris, Clara, David.",
    "From shortest to tallest: Boris, Alice, Clara.",
    "1. Alice\n2. Boris",
    "| 1 | Alice |\n| 2 | Boris |",
    "It is not true that Boris is taller than David.",
    "Boris is taller than David. This is false.",
    "Boris is taller than David by 2 inches.",
    "Alice is taller than 3 people.",
    "There are 3 people.",
    "We cannot compare Boris and David.",
    "If David were taller than Alice, we would have a cycle.",
    "Suppose Clara > Boris.",
    "2 + 2 = 3",
    "A is the tallest.",
    "A ≥ B",
    "Order: A, B, C, D",
    "The order is not unique.",
    "The clues contradict each other.",
    "Boris (tallest), Clara, Alice, David (shortest)",
    "Boris is taller than Clara, so Clara comes next.",
    "3 is greater than 4.",
]


def checked(response, **options):
    return audit(response, problem=PROBLEM, **options)


@pytest.mark.parametrize("response", SOUND)
def test_sound_work_is_verified(response):
    result = checked(response)
    marked = [(response[step.start : step.end], step.note) for step in result.steps if step.status == "undecided"]
    assert (result.verdict, marked, result.unmet) == ("verified", [], ())
    assert sum(bool(step.used) for step in result.steps) == 3


@pytest.mark.parametrize("line", FALSE)
def test_a_false_comparison_is_refuted(line):
    assert checked(f"{WORK}\n{line}\n{ANSWER}").reason == "false_step"


@pytest.mark.parametrize("line", NOT_SHOWN)
def test_what_is_not_shown_to_be_true_is_undecided(line):
    for response in (f"{WORK}\n{line}\n{ANSWER}", f"{line}\n{WORK}\n{ANSWER}"):
        assert checked(response).reason == "undecided"


@pytest.mark.parametrize(
    "work",
    [
        "",
        "Boris > Alice > Clara > David",
        "Boris is taller than Alice. Alice is taller than David. Clara is taller than David.",
        "Boris > Alice and Clara > David, so Boris > Alice > Clara > David.",
        "Boris > Alice. Clara > David. Is Alice taller than Clara?",
    ],
)
def test_each_neighbouring_pair_must_be_stated(work):
    result = checked(f"{work}\n{ANSWER}")
    assert result.reason == "incomplete"
    assert result.unmet[0].startswith("No step compares")


@pytest.mark.parametrize(
    ("response", "stated"),
    [
        ("David < Clara < Alice < Boris", "Boris, Alice, Clara, David"),
        ("Answer:\n- Boris\n- Alice\n- Clara\n- David", "Boris, Alice, Clara, David"),
        ("Answer: David, Clara, Alice, Boris", "David, Clara, Alice, Boris"),
        ("Boris > Alice > Clara > David\nAnswer: Boris, Clara, David", "Boris, Clara, David"),
        (f"{ANSWER}, Zoe", "Boris, Alice, Clara, David, Zoe"),
        (f"{ANSWER}\nNo. Final answer: Alice, Boris, Clara, David", "Alice, Boris, Clara, David"),
        ("Answer: Alice, Boris, Clara, David or Boris, Alice, Clara, David", None),
        ("The people are Boris, Alice, Clara and David. I give up.", None),
        ("Boris > Alice\nClara > David", None),
    ],
)
def test_the_stated_order(response, stated):
    result = checked(response)
    assert (result.stated, result.correct) == (stated, stated == "Boris, Alice, Clara, David")


def test_strictness_counts_a_retracted_comparison():
    assert checked(SOUND[8], strict=True).reason == "false_step"


@pytest.mark.parametrize(
    ("problem", "note"),
    [
        ({"greater": [["A", "B"], ["B", "A"]]}, "contradict"),
        ({"greater": [["A", "B"], ["A", "C"]]}, "do not settle the order of B and C"),
        ({"greater": [["A", 1]]}, "pairs of capitalised names"),
        ({"greater": [["A", "B"]], "by": "luck"}, "must be one of height"),
    ],
)
def test_an_unusable_problem(problem, note):
    result = audit("A, B", problem=problem)
    assert (result.reason, note in result.note) == ("bad_problem", True)


def test_the_checker_believes_nothing_that_the_proposer_says():
    text, problem, proof = proposal(f"{WORK}\nBoris is taller than David.\n{ANSWER}", problem=PROBLEM)
    first, *rest = proof.lines
    assert is_accepted(text, problem, proof)
    assert not is_accepted(text.replace("Boris is taller than David", "David is taller than Boris"), problem, proof)
    assert not is_accepted(text, problem, proof._replace(lines=tuple(rest)))
    waived = (Waiver(first.start, first.end, "retracted", first.end),)
    assert not is_accepted(text, problem, proof._replace(lines=tuple(rest), waivers=waived))
    widened = first._replace(end=rest[0].end)
    assert not is_accepted(text, problem, proof._replace(lines=(widened, *rest[1:])))
