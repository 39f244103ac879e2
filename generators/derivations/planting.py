"""A worked derivation beside a twin with one planted error, as records whose step labels are known by construction.

Unlike a mutant, the twin goes on from its slip: its later steps are true given the slip, and so is its answer.
"""

from typing import Any

from ..core.choices import KeyedChoices
from ..core.instances import Instance, twins_of
from .work import write_pieces, write_work


def planted_records(instance: Instance, notation: str) -> list[dict[str, Any]]:
    """The clean record and the flawed one. Raises `RequestError` where no error can be carried through.

    >>> from ..core.instances import generate
    >>> clean, flawed = planted_records(generate("addition", 2), "plain")
    >>> clean["planted_step"], flawed["twin"] == clean["id"]
    (-1, True)
    """
    twins, written = twins_of(instance, notation, KeyedChoices("planted", instance.extra["instance"], index=0))
    texts = ((write_pieces(passage.pieces, written).strip() for passage in work) for work in twins)
    sound, slipped = (list(filter(None, steps)) for steps in texts)
    first_error = next(index for index, (one, other) in enumerate(zip(sound, slipped, strict=False)) if one != other)
    ids = [f"{instance.id}-{notation}-{kind}" for kind in ("clean", "flawed")]
    return [
        instance.to_dict()
        | {"id": id, "response": write_work(work, written), "steps": steps, "planted_step": error, "twin": twin}
        for id, twin, work, steps, error in zip(ids, ids[::-1], twins, (sound, slipped), (-1, first_error), strict=True)
    ]
