"""Finds where a reply begins and ends. A model may repeat its prompt first, and go on past its own turn."""

import re
from typing import Final

CONTROL_TOKEN: Final = re.compile(r"<[|｜][\w▁ ]{1,30}[|｜]>")
_END_OF_TURN = re.compile(
    r"<\|(?:im_end|im_start|endoftext|end_of_text|eot_id|eot|eom_id|end|return|user|end_message|END_OF_TURN_TOKEN)\|>"
    r"|<｜(?:end▁of▁sentence|User)｜>|</s>|<(?:end_of_turn|end_of_utterance|eos|turn\||seed:eos|/assistant)>|\[INST\]"
)
_NEXT_QUESTION = re.compile(
    r"(?:^[ \t#*\[]*(?:(?:New|Next|Another) )?(?:Question|Q|Problem|Exercise|User|Human)(?: ?\d+)?[*\]]*:"
    r"|(?<=\.)Human:)",
    re.MULTILINE,
)
_MAY_ASK: Final = ("Q", "Problem", "Exercise", "User", "Human")
_ANSWERED = re.compile(
    r"####[ \t]*[-−$\\(.]{0,3}[0-9](?![0-9]*[.):] +\W*[A-Za-z])|\\boxed|</answer>|^A:"
    r"|\banswer\b(?: is\b[ :]*[^\s.?]|\W{0,3}:)",
    re.IGNORECASE | re.MULTILINE,
)
_BARE_ANSWER = re.compile(r"(?:[^A-Za-z:#\n]|\b[A-Za-z]\b)*(?:[0-9]|\b[a-z]\b)[).]*(?: [a-z]+\.?)?")
_WORD = re.compile(r"[^\W_]+")
_PROSE = re.compile(r"[^\W\d_]{2,}\W+[^\W\d_]{2,}")
_WITHOUT_NUMBERS = re.compile(r"[^0-9.?\n]*+[.?]\s*+([^\n=]*+=[^\n]*+)")
_DIGITS = re.compile(r"[0-9]++")
_MOST_RESTATED: Final = 20


def end_of_echo(response: str, prompt: str) -> int:
    """Where a response has finished repeating its prompt; 0 if it does not. `2 + 3 =` is continued, not repeated."""
    prompt = prompt.strip()
    start = len(response) - len(response.lstrip())
    if not response.startswith(prompt, start) or not _PROSE.search(prompt):
        return 0
    end = start + len(prompt)
    return end if prompt[-1] in ".?!:>]。？" or (response.startswith("\n", end) and prompt[-1] != "=") else 0


def end_of_reply(response: str, start: int, end: int, prompt: str) -> int:
    """At the end of the turn, or at a new question after an answer."""
    for marker in _END_OF_TURN.finditer(response, start, end):
        if _WORD.search(CONTROL_TOKEN.sub("", response[start : min(marker.start(), start + 200)])):
            end = marker.start()
            break
    if not any(response.find(word, start, end) >= 0 for word in _MAY_ASK):
        return end
    answered, restated = _ANSWERED.search(response, start, end), 0
    for index, question in enumerate(_NEXT_QUESTION.finditer(response, start, end)):
        is_first = index == restated
        at = question.end()
        if index < _MOST_RESTATED and (_restates(response, at, prompt) or _goes_on(response, start, at)):
            restated += 1
        elif (answered and answered.start() < question.start()) or (
            is_first and _follows_work(response[start : question.start()], question[0])
        ):
            return question.start()
    return end


def last_question(prompt: str) -> str:
    """The end of a prompt, without the solved examples of a few-shot one."""
    parts = _NEXT_QUESTION.split(prompt[-5000:]) if ":" in prompt else [prompt[-5000:]]
    return parts[-1] if len(parts) > 2 else prompt[-5000:]


def has_run_on(response: str, end: int) -> bool:
    """Whether anything but special tokens follows the end of the reply."""
    rest = _END_OF_TURN.sub("", response[end : end + 2000])
    return _WORD.search(CONTROL_TOKEN.sub("", rest)) is not None or len(response) > end + 2000


def _follows_work(work: str, heading: str) -> bool:
    if "Human" in heading or "User" in heading:
        return any(map(str.isdigit, work))
    is_bare = len(work) < 40 and _BARE_ANSWER.fullmatch(work.strip()) is not None
    return ("=" in work or is_bare) and re.search(r"(?:Q|Question)\W*$", heading) is not None


def _goes_on(response: str, start: int, at: int) -> bool:
    """Whether what follows a heading sets no numbers of its own, and calculates with those of the reply."""
    opening = _WITHOUT_NUMBERS.match(response, at, at + 400)
    numbers = set(_DIGITS.findall(opening[1])) if opening else set()
    return len(numbers.intersection(_DIGITS.findall(response, max(start, at - 5000), at))) > 1


def _restates(response: str, start: int, prompt: str) -> bool:
    """Whether the line at `start` repeats the question. A few-shot prompt's examples are other questions."""
    line = response[start : start + 400].strip(" *\n").partition("\n")[0]
    words = _WORD.findall(line.lower())[:-1]
    asked = last_question(prompt)
    return len(words) > 2 and " ".join(words) in " ".join(_WORD.findall(asked.lower()))
