"""Everything that decides a training's weights. The defaults are stored too, so a later release may change them."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..errors import UsageError

SMALL = "small"
HEAD_WIDTH = 16
MOST_DIGITS = 100
TESTED_PAST = 4
"""The longest test operands have this many digits more than the longest in training."""

_SMALL_DEFAULTS: Mapping[str, Mapping[str, float]] = {
    "plain": {"steps": 10_000},
    "aux": {"steps": 10_000},
    "col": {"steps": 2_000, "layers": 2},
    "abacus": {"steps": 8_000, "layers": 2},
    "trace": {"steps": 5_000, "batch_size": 16},
}
_SMALL_SHARED = {"layers": 3, "width": 64, "batch_size": 64, "learning_rate": 6e-3}
_PRETRAINED_DEFAULTS = {"steps": 2_000, "batch_size": 32, "learning_rate": 1e-4}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    interface: Literal["plain", "col", "aux", "abacus", "trace"]
    digits: int = Field(ge=1, le=MOST_DIGITS)
    backbone: str = Field(min_length=1)
    seed: int = Field(ge=0)
    steps: int = Field(ge=1, le=10**9)
    batch_size: int = Field(ge=1, le=4096)
    learning_rate: float = Field(gt=0, le=1)
    layers: int | None = Field(default=None, ge=1, le=48)
    width: int | None = Field(default=None, ge=HEAD_WIDTH, le=1024, multiple_of=HEAD_WIDTH)
    places: int | None = Field(default=None, ge=2, le=10_000)

    @model_validator(mode="after")
    def _check_what_applies(self) -> Self:
        if any((size is None) == (self.backbone == SMALL) for size in (self.layers, self.width)):
            raise ValueError("--layers and --width are for the small backbone")
        if (self.places is None) == (self.interface == "abacus"):
            raise ValueError("--places is for abacus")
        if self.places is not None and self.places < self.digits + 2:
            raise ValueError(f"sums of {self.digits} digits need --places {self.digits + 2} or more")
        return self


def chosen_settings(options: Mapping[str, Any]) -> Settings:
    """From the command's options, of which those not given are None."""
    given = {name: value for name in Settings.model_fields if (value := options[name]) is not None}
    interface = given["interface"]
    is_small = given["backbone"] == SMALL
    defaults = {**_SMALL_SHARED, **_SMALL_DEFAULTS[interface]} if is_small else _PRETRAINED_DEFAULTS
    # Two digits in training lie at one of 2N - 1 distances, and a ring of that size has no other.
    places = (
        {"places": max(2 * given["digits"] - 1, given["digits"] + TESTED_PAST + 1)} if interface == "abacus" else {}
    )
    try:
        return Settings.model_validate({**defaults, **places, **given})
    except ValidationError as error:
        raise UsageError(first_fault(error)) from error


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{option(str(fault['loc'][0]))} {message}" if fault["loc"] else message


def option(name: str) -> str:
    return "the interface" if name == "interface" else f"--{name.replace('_', '-')}"
