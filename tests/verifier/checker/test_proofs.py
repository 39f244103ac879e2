"""The checker takes nothing on a proposer's word."""

import random
from itertools import islice

from proofs import corruptions, is_accepted, proposals
from quus.generators.core.survey import VARIANTS


def test_each_task_has_its_proof_accepted_and_no_corruption_of_it():
    rng, kinds, tasks = random.Random(0), set(), set()
    for task, (text, problem, proof) in islice(proposals(0), len(VARIANTS) + 3):
        assert is_accepted(text, problem, proof)
        tasks.add(task)
        for kind, other_text, other_proof in corruptions(text, problem, proof, rng):
            kinds.add(kind)
            assert not is_accepted(other_text, problem, other_proof), (kind, other_text)
    assert len(kinds) == 8
    assert len(tasks) == 9
