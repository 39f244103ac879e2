"""verl's custom reward function."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from ..audit.em_split import em_split
from .scoring import Reward

_OPTIONS = frozenset(each.name for each in fields(Reward))


def compute_score(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    **kwargs: Any,
) -> dict[str, float]:
    """The `score`, with `acc` and the split of EM, which verl logs. Its `reward_kwargs` are the options of `Reward`.

    >>> row = {"question": "Al has 6 bags of 3 nuts. How many nuts?", "answer": "6 * 3 = 18\\n#### 18"}
    >>> result = compute_score("openai/gsm8k", "6 × 3 = 18. The answer is 18.", "18", row)
    >>> result["score"], result["acc"], result["verified_em"]
    (1.0, 1.0, 1.0)
    """
    # verl adds arguments of its own, such as a reward model's address.
    options = {name: value for name, value in kwargs.items() if name in _OPTIONS}
    options["columns"] = {"answer": "ground_truth", **options.get("columns", {})}
    reward = Reward(**options)
    result = reward.audit(solution_str, {**(extra_info or {}), "ground_truth": ground_truth})
    if result.answer is None and result.problem is None:
        raise ValueError(f"a row of {data_source} has no ground_truth, and no formal `problem` in its extra_info")
    split = em_split(result)
    return {"score": reward.score(result), "acc": split.pop("em"), **split}
