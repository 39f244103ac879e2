"""The question inside a prompt that a chat template has already been applied to."""

import re

from .messages import Turn, question_of

_ROLE = "system|developer|user|assistant|model"
_NAMED_ROLES = {"[inst]": "user", "[/inst]": "assistant", "<｜user｜>": "user", "<｜assistant｜>": "assistant"}
_WITH_TOKENS = re.compile(
    rf"(?:<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>|<\|start\|>|<\|turn>)({_ROLE})"
    rf"|<\|({_ROLE})\|>|(\[/?INST\]|<｜(?:User|Assistant)｜>)"
)
_TOKEN = re.compile(
    r"<\|[\w.]{1,30}\|>|<｜[^｜]{1,30}｜>|<end_of_turn>|<turn\|>|</?s>|<bos>|<<SYS>>.{0,9999}?<</SYS>>", re.S
)
# Decoded with its special tokens skipped, as verl's is, only the roles are left. Llama's follow the text directly.
_WITHOUT_TOKENS = re.compile(
    rf"^({_ROLE})$|(?<=[^\w\s])(user|assistant)(?=\n\n)|(?<=\d)(user|assistant)(?=\n\n)|(assistant)\s*\Z", re.M
)
_FIRST_ROLE = re.compile(r"\s*(?:system|user)\n")


def bare_question(prompt: str) -> str:
    r"""The user's last turn, or else the prompt as it is.

    >>> bare_question("system\nYou are Qwen2.5.\nuser\nAdd 3 and 4.\nassistant\n")
    'Add 3 and 4.'
    """
    marks = list(_WITH_TOKENS.finditer(prompt)) if "<" in prompt or "[INST]" in prompt else []
    if not marks and _FIRST_ROLE.match(prompt):
        marks = list(_WITHOUT_TOKENS.finditer(prompt))
    if len(marks) < 2:
        return prompt
    ends = [mark.start() for mark in marks[1:]] + [len(prompt)]
    roles = (mark[mark.lastindex or 0].lower() for mark in marks)
    texts = (_TOKEN.sub("", prompt[mark.end() : end]).strip() for mark, end in zip(marks, ends, strict=True))
    conversation = [Turn(_NAMED_ROLES.get(role, role), text) for role, text in zip(roles, texts, strict=True)]
    return question_of(conversation) or prompt
