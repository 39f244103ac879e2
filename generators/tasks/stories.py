"""The sentences of the formula task. A story follows one amount as it grows, shrinks and is shared."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Event:
    noun: str
    grows: bool
    scales: bool = False
    quantities: int = 1
    """Two are multiplied, as with boxes and the things in each."""


GAIN = Event("gain", grows=True)
LOSS = Event("loss", grows=False)
GAIN_IN_LOTS = Event("gain", grows=True, quantities=2)
LOSS_IN_LOTS = Event("loss", grows=False, quantities=2)
GROWTH = Event("growth", grows=True, scales=True)
SHARING = Event("sharing", grows=False, scales=True)
EVENTS = (GAIN, LOSS, GAIN_IN_LOTS, LOSS_IN_LOTS, GROWTH, SHARING)
"""In pairs of opposites."""


@dataclass(frozen=True, slots=True)
class Setting:
    opening: str
    wanted: str
    events: Mapping[Event, tuple[str, str]]
    """Two wordings of each."""


SETTINGS = (
    Setting(
        "A bakery starts the day with {} rolls.",
        "the number of rolls that the bakery has in the end",
        {
            GAIN: ("it bakes {} more rolls.", "a supplier brings it {} rolls."),
            LOSS: ("it sells {} rolls.", "it gives {} rolls to a shelter."),
            GAIN_IN_LOTS: ("it bakes {} trays of {} rolls each.", "it receives {} crates with {} rolls in each."),
            LOSS_IN_LOTS: ("it sells {} bags of {} rolls each.", "{} customers buy {} rolls each."),
            GROWTH: (
                "it bakes until it has {} times as many rolls as just before.",
                "a large delivery multiplies its stock of rolls by {}.",
            ),
            SHARING: (
                "it splits its rolls into {} equal batches, keeps one batch and ships the rest.",
                "it shares its rolls equally among {} shops, counting itself as one.",
            ),
        },
    ),
    Setting(
        "A club has {} dollars in its account.",
        "the number of dollars in the account in the end",
        {
            GAIN: ("it receives a gift of {} dollars.", "a raffle brings in {} dollars."),
            LOSS: ("it pays {} dollars in rent.", "it spends {} dollars on a trip."),
            GAIN_IN_LOTS: ("{} members pay in {} dollars each.", "it sells {} tickets at {} dollars each."),
            LOSS_IN_LOTS: (
                "it buys {} shirts at {} dollars each.",
                "it hires a hall for {} hours at {} dollars an hour.",
            ),
            GROWTH: (
                "a sponsor raises the balance to {} times what it was.",
                "an investment multiplies the balance by {}.",
            ),
            SHARING: (
                "it splits the balance into {} equal parts, keeps one part and donates the rest.",
                "it divides the balance equally among {} accounts, this one included.",
            ),
        },
    ),
    Setting(
        "A tank holds {} litres of water.",
        "the number of litres in the tank in the end",
        {
            GAIN: ("rain adds {} litres.", "a gardener pours in {} litres."),
            LOSS: ("a leak lets out {} litres.", "a gardener draws off {} litres."),
            GAIN_IN_LOTS: (
                "a pump fills it for {} minutes at {} litres a minute.",
                "a gardener pours in {} buckets of {} litres each.",
            ),
            LOSS_IN_LOTS: (
                "a hose drains it for {} minutes at {} litres a minute.",
                "a gardener fills {} cans of {} litres each from it.",
            ),
            GROWTH: (
                "it is topped up until it holds {} times as much as just before.",
                "a storm multiplies the amount of water in it by {}.",
            ),
            SHARING: (
                "its water is shared equally among {} tanks, this one included.",
                "its water is split into {} equal parts, and only one part stays in it.",
            ),
        },
    ),
    Setting(
        "A library has {} books on its shelves.",
        "the number of books on its shelves in the end",
        {
            GAIN: ("it shelves {} new books.", "readers return {} books to the shelves."),
            LOSS: ("it lends out {} books.", "it discards {} damaged books."),
            GAIN_IN_LOTS: ("it shelves {} boxes of {} books each.", "{} donors add {} books each to the shelves."),
            LOSS_IN_LOTS: ("{} readers borrow {} books each.", "it sends away {} parcels of {} books each."),
            GROWTH: (
                "a bequest leaves it with {} times as many books on its shelves as just before.",
                "a merger multiplies the number of books on its shelves by {}.",
            ),
            SHARING: (
                "it shares the books on its shelves equally among {} branches, counting itself as one.",
                "it sorts the books on its shelves into {} equal lots, keeps one lot and sells the rest.",
            ),
        },
    ),
)
