"""A wrong answer's departure from the reference: its place, its cause and its confidence."""

import pytest
from quus.verifier import Audit, audit

NUTS = "Al has 90 nuts, eats 13 and loses 29. He is 8, and sells the rest at $4. What does he earn?"
NUTS_SOLVED = NUTS, "90 - 13 = 77\n77 - 29 = 48\n48 * 4 = 192\n#### 192"
COAT = "A coat costs $80 and a hat $30. The coat is 15% off. What is saved?", "80 * .15 = 12\n#### 12"
TAP = "A tap runs 7 litres a minute. How much runs in 3 hours?", "3 * 60 = 180\n180 * 7 = 1260\n#### 1260"
TUTOR = "Lu earns $11 an hour, for 5 hours and then 8. What does she earn?", "5 + 8 = 13\n13 * 11 = 143\n#### 143"
AGES = "Ed has 9 more stamps than Flo. They have 71. How many has Flo?", "71 - 9 = 62\n62 / 2 = 31\n#### 31"


def departed(problem, work):
    response = f"{work}\nThe answer is {work.rpartition('= ')[2]}."
    result = audit(response, question=problem[0], answer=problem[1])
    assert result.reason == "wrong_answer"
    return result


@pytest.mark.parametrize(
    ("problem", "work", "place", "cause", "confidence"),
    [
        (NUTS_SOLVED, "90 - 13 = 77\n77 + 29 = 106\n106 * 4 = 424", "77 + 29 = 106", "wrong_operation", "high"),
        (NUTS_SOLVED, "90 - 13 = 77\n77 - 29 - 29 = 19\n19 * 4 = 76", "77 - 29 - 29 = 19", "used_twice", "high"),
        (NUTS_SOLVED, "90 - 13 = 77\n77 - 29 = 58\n58 * 4 = 232", "77 - 29 = 58", "false_step", "high"),
        (NUTS_SOLVED, "90 - 13 = 77\n77 - 29 = 48", "77 - 29 = 48", "stopped_early", "low"),
        (NUTS_SOLVED, "90 - 13 = 77\n77 * 4 = 308", "77 * 4 = 308", "left_out", "low"),
        (NUTS_SOLVED, "90 - 13 - 29 = 48\n48 * 8 = 384", "48 * 8 = 384", "wrong_quantity", "medium"),
        (NUTS_SOLVED, "90 - 13 - 29 = 48\n48 * 4 + 8 = 200", "48 * 4 + 8 = 200", "not_needed", "medium"),
        (NUTS_SOLVED, "90 - 13 = 77\nHe loses 31.\n77 - 31 = 46\n46 * 4 = 184", "31", "invented", "medium"),
        (COAT, "30 * 0.15 = 4.5", "30 * 0.15 = 4.5", "wrong_base", "medium"),
        (TAP, "7 * 3 = 21", "7 * 3 = 21", "unit_not_converted", "low"),
        (AGES, "x + (x - 9) = 71\n2x = 80\nx = 40", "x + (x - 9) = 71", "wrong_equation", "low"),
        # A sound step of another method is passed over.
        (TUTOR, "11 * 5 = 55\n55 + 8 = 63", "55 + 8 = 63", "other", "low"),
    ],
)
def test_the_place_and_the_cause(problem, work, place, cause, confidence):
    result = departed(problem, work)
    lifting = result.lifting
    assert (result.response[slice(*lifting.departure)], lifting.cause, lifting.confidence) == (place, cause, confidence)
    assert any(step.status == "refuted" for step in result.steps) == (cause == "false_step")


def test_an_audit_with_no_cause_opens_and_one_with_an_unknown_cause_does_not():
    result = departed(TAP, "7 * 3 = 21")
    stored = result.to_dict()
    assert Audit.from_dict(stored) == result
    del stored["lifting"]["cause"], stored["lifting"]["confidence"]
    assert Audit.from_dict(stored).lifting.cause is None
    stored["lifting"]["cause"] = "bad luck"
    with pytest.raises(ValueError, match="bad luck"):
        Audit.from_dict(stored)
