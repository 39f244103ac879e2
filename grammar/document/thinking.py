"""Finds a model's thinking, by the markers of its chat template.

A server that skips special tokens leaves only their plain neighbours, as in `analysis...assistantfinal...`.
"""

import re
from typing import Final, NamedTuple

from .run_on import end_of_reply
from .spans import Span

_TAG = r"(?:[a-z]{2,8}:)?(?i:think|thinking|thought|reasoning|scratchpad)"
_HEADER = r"(?:<\|start\|>assistant[^<\n]{0,40})?<\|channel\|>"
_MESSAGE = r"[^<\n]{0,40}(?:<\|constrain\|>\w{1,20})?<\|message\|>"
_OPENS = (
    rf"<{_TAG}>|<\|(?:begin_of_thought|START_THINKING|content_thinking)\|>|\[THINK\]|◁think▷|<\|channel>thought"
    rf"|{_HEADER}(?:analysis|commentary){_MESSAGE}|to=self<\|message\|>"
)
_CLOSES = (
    rf"</{_TAG}>|<\|(?:end_of_thought|END_THINKING|content_text)\|>|\[/THINK\]|◁/think▷|<channel\|>"
    rf"|{_HEADER}final{_MESSAGE}|(?:assistant to=user)(?:<\|message\|>)?|to=user<\|message\|>|assistantfinal"
)
_MARKER = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}")
_OPENINGS: Final = ("<", "[THINK", "[/THINK", "◁", "assistant", "to=")
_PLAIN_OPENING = re.compile(r"\s?(?:assistant)?(?:analysis(?=[A-Z0-9\\($])|to=self)")
_OPEN_AT_END = re.compile(rf"(?:{_OPENS})\s*\Z")
# A prompt that asks for "your reasoning in <think>" has opened nothing.
_IN_A_SENTENCE = re.compile(r"\b(?:in|with|inside|within|use|using|tags?|by|after|between|and)\W{1,3}\Z")
_CLOSING_ANSWER = re.compile(r"<answer>(?:(?!<answer>).)*(?:</answer>\s*(?:<[^<>]{1,30}>\s*)?)\Z", re.DOTALL)


class Thinking(NamedTuple):
    spans: tuple[Span, ...] = ()
    """With their markers."""
    markers: tuple[Span, ...] = ()
    is_unfinished: bool = False


def opens_thinking(prompt: str) -> bool:
    """Whether a prompt ends as the templates of R1 and Qwen3-Thinking do, with the thinking already open."""
    marker = _OPEN_AT_END.search(prompt, max(0, len(prompt) - 120)) if "<" in prompt or "]" in prompt else None
    return marker is not None and not _IN_A_SENTENCE.search(prompt, max(0, marker.start() - 12), marker.start())


def with_opening(response: str, prompt: str) -> str:
    """The response, with the tag by which its prompt opened the thinking if only that shows it to be unfinished."""
    is_open = opens_thinking(prompt) and find_thinking(response, 0, prompt).is_unfinished
    return f"<think>\n{response}" if is_open and not find_thinking(response, 0, "").is_unfinished else response


def _markers(response: str, start: int) -> list[re.Match[str]]:
    """Looking for their first characters is many times faster than searching with the pattern."""
    starts = []
    for opening in _OPENINGS:
        at = response.find(opening, start)
        while at >= 0:
            starts.append(at)
            at = response.find(opening, at + 1)
    found: list[re.Match[str]] = []
    for at in sorted(starts):
        if (not found or at >= found[-1].end()) and (marker := _MARKER.match(response, at)):
            found.append(marker)
    return found


def find_thinking(response: str, start: int, prompt: str) -> Thinking:
    plain = _PLAIN_OPENING.match(response, start)
    opened = start if plain or opens_thinking(prompt) else -1
    spans: list[Span] = []
    markers = [plain.span()] if plain else []
    position = start
    for marker in _markers(response, start):
        if marker["opens"] is None:
            if opened >= 0 or not spans:  # The template may have opened it, out of sight.
                spans.append((max(opened, start), marker.end()))
                opened, position = -1, marker.end()
        elif opened < 0:
            if end_of_reply(response, position, marker.start(), prompt) < marker.start():
                break  # It is about a question that the model made up.
            opened = marker.start()
        markers.append(marker.span())
    if opened < 0:
        return Thinking(tuple(spans), tuple(markers))
    last = response.rfind("<answer>", opened)
    end = last if last >= 0 and _CLOSING_ANSWER.match(response, last) else len(response)  # A forgotten closing tag.
    return Thinking((*spans, (opened, end)), tuple(markers), end == len(response))
