"""The class behind this folder's task files. YAML alone could give a task only one token budget."""

import inspect
import math
from typing import Any

from datasets import Dataset, DatasetDict
from lm_eval.api.instance import Instance
from lm_eval.api.task import ConfigurableTask

from ....verifier import audit
from ....verifier.records import VERSION
from ...audit.em_split import METRICS, em_split
from ...files import exact_json
from ...run.models.asking import PROBLEM_FIELDS
from ...run.models.budgets import token_budget
from ...run.suites.parts import Dependent, Record
from ..planning import plan
from .limits import STEP, set_limit


class SuiteTask(ConfigurableTask):  # type: ignore[misc]
    """`dataset_name` is the suite. Its options come from the harness's `--metadata`."""

    _model: Any = None

    def __init__(self, config: dict[str, Any]) -> None:
        defaults = {
            "output_type": "generate_until",
            "test_split": "test",
            "doc_to_text": "question",
            "doc_to_target": "answer",
            "num_fewshot": 0,
            # The harness's default stops at a blank line.
            "generation_kwargs": {"until": [], "temperature": 0.0},
            "process_results": _metrics,
            "metric_list": [
                {"metric": name, "aggregation": "mean", "higher_is_better": name in ("em", "verified_em", "consistent")}
                for name in METRICS
            ],
        }
        given = {name: value for name, value in config.items() if name != "class"}
        super().__init__(config=defaults | given | {"metadata": {"version": VERSION, **config.get("metadata", {})}})

    def download(self, *_: Any, **__: Any) -> None:
        options = self.config.metadata
        if not (suite := self.config.dataset_name or options.get("suite")):
            raise ValueError("""name a suite file, as in --metadata '{"suite": "mine.toml"}'""")
        planned = plan(suite, source=options.get("source"), part=options.get("part"), count=options.get("count"))
        records = [each for each in planned if not isinstance(each, Dependent)]
        if len(records) < len(planned):
            raise ValueError(f"{suite} has stages that depend on a reply; use `quus run` or Inspect for it")
        docs = [self._doc(record) for record in records]
        names = dict.fromkeys(name for doc in docs for name in doc)
        self.dataset = DatasetDict(test=Dataset.from_dict({name: [doc.get(name) for doc in docs] for name in names}))

    def _doc(self, record: Record) -> Record:
        """Problems differ in shape, which an Arrow column cannot, so each is stored as JSON text."""
        budget = token_budget(record, thinking=self.config.metadata.get("thinking") is True)
        problem = exact_json.dumps(record["problem"]) if "problem" in record else None
        return record | {"problem": problem, "budget": math.ceil(budget / STEP) * STEP}

    def build_all_requests(self, **options: Any) -> None:
        # The harness tells a task nothing of the model, whose context bounds a limit. Its `evaluate` calls this.
        self._model = inspect.stack(0)[1].frame.f_locals.get("lm")
        super().build_all_requests(**options)

    def construct_requests(self, doc: Record, ctx: str, **kwargs: Any) -> Instance:
        request = super().construct_requests(doc, ctx, **kwargs)
        # The harness copies `--model_args` into the metadata.
        has_stated_length = "max_length" in self.config.metadata
        set_limit(request.arguments[1], doc["budget"], ctx, self._model, has_stated_length=has_stated_length)
        return request


def _metrics(doc: Record, results: list[str]) -> dict[str, float]:
    return em_split(audit(results[0] or "", **{name: doc[name] for name in PROBLEM_FIELDS}))
