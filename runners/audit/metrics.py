"""What a gate measures, and its thresholds. Nothing slow is imported, to keep `--help` quick."""

import argparse
import re
from fractions import Fraction
from typing import NamedTuple


class Metric(NamedTuple):
    name: str
    label: str
    outcomes: tuple[str, ...]
    """Those that count as a success, among the records with a gold answer."""


METRICS = {
    metric.name: metric
    for metric in (
        Metric("em", "EM", ("verified", "consistent", "undecided", "incomplete", "false_step")),
        Metric("unrefuted", "unrefuted EM", ("verified", "consistent", "undecided", "incomplete")),
        Metric("consistent", "consistent EM", ("verified", "consistent")),
        Metric("verified", "verified EM", ("verified",)),
    )
}
EM, VERIFIED = METRICS["em"], METRICS["verified"]
NOT_VERIFIABLE = "verified EM is n/a, as no problem has a formal statement or a reference; try --metric consistent"

_SHARE = re.compile(r"(\d{1,9}(?:\.\d{0,30})?|\.\d{1,30}) ?(%?)")


def add_metric_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--metric",
        type=_metric,
        metavar="M",
        help="what the gate counts: em, a right answer (the default); unrefuted, with no false step; "
        "consistent, with sound and complete work; verified, with work that is proved",
    )


def _metric(text: str) -> Metric:
    name = re.sub(r"[-_ ]em$", "", text.strip().lower())
    if name not in METRICS:
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(METRICS)}")
    return METRICS[name]


def share(text: str) -> Fraction:
    """A bare number is a fraction up to 1, and a percentage above it.

    >>> share("80%") == share("80") == share("0.8") == Fraction(4, 5)
    True
    """
    if parts := _SHARE.fullmatch(text.strip()):
        value = Fraction(parts[1])
        if value <= 100:
            return value / 100 if parts[2] or value > 1 else value
    raise argparse.ArgumentTypeError(f"{text!r} is not a share from 0% to 100%, such as 80% or 0.8")


def allowed_drop(text: str) -> Fraction:
    """A `share`, except where a slip of the unit would leave the gate wide open: 1 may mean 1% or 100%."""
    value = share(text)
    if "%" not in text and Fraction(1, 2) <= Fraction(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} could mean {text}% or {exact_percent(value)}; write it with %")
    return value


def exact_percent(value: Fraction) -> str:
    return f"{float(value * 100):.10g}%"
