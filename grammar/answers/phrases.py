"""The words that announce an answer, qualify it or take it back: in English, Chinese and European languages.

All but the markers are matched against `words_of` a text.
"""

import re
from typing import Final

_IS: Final = r"(?:is|are|(?:should|would|must|will|might|may|could) be)\b"
_GAP: Final = r"[*_ ]*+"
ANNOUNCES: Final = re.compile(
    r"(?:\b(?=[acerfoо])|^|(?=[答最정故应]))(?:"  # This only saves time.
    r"\b(?:answers?(?: (?:to|for) (?:the|this|your) (?:\w+ ){0,2}(?:question|problem))?"
    r"|(?:correct|right|final) (?:value|result|total|choice|options?))\b"
    rf"{_GAP}(?:(?:, (?:therefore|then|thus), | ?(?:therefore|thus) )?{_IS}{_GAP}[:=]?|[:=：]|(?<=\*\*)(?=\n))"
    r"|^[ #*✅]{0,9}(?:final )?answer[ *]{0,9}$"
    r"|\b(?:réponse|respuesta|resposta|risposta|(?:end)?antwort|antwoord|odpowiedź|ответ|(?:end)?ergebnis)"
    rf"(?: (?:finale?|correcte|correc?ta|corretta|końcowa))?{_GAP}"
    r"(?:(?:est|es|é|è|ist|lautet|is|to|brzmi|равен)\b(?: (?:donc|also|dus|quindi)\b)?[* ]*+:?|[:—])"
    rf"|(?:答案|最终结果|答え|정답){_GAP}(?:应?该?[是为选]|は|은|[:：]){_GAP}[:：]?|答{_GAP}[:：]|[故应]选择?[:：]?)",
    re.IGNORECASE | re.MULTILINE,
)
ANSWER_WORDS: Final = ("answer", "correct ", "right ", "final ")
"""An English announcement holds one of these."""
FOREIGN_ANSWER_WORDS: Final = ("resp", "rispost", "antwo", "ergebnis")
NOT_ANNOUNCED: Final = re.compile(
    r"\b(?:if|whether|what|of|in|whose|suppose|wrong|incorrect|common|tempting|naive|previous|earlier|each|every|per|an?|\w+'s)"
    r"(?: (?:the|our|my|an?|this))?(?: final| correct)?$"
)
"""Before a marker: "the last digit of the answer is 3"."""
FINAL: Final = re.compile(r"final|最终|endantw|endergeb|итог|окончат", re.IGNORECASE)

_ROUGHLY: Final = (
    r"about|approx(?:imately|\.)?|roughly|around|nearly|almost|≈|\\approx|environ|etwa|ungefähr|aproximadamente|circa"
    r"|примерно|约为?"
)
ROUGHLY: Final = re.compile(rf"(?:{_ROUGHLY})\W*$")
FILLERS: Final = re.compile(
    rf"(?:\W|{_ROUGHLY}|exactly|just|only|simply|therefore|thus|then|indeed|equal to|either|option|choice|the|de)*+"
)
"""All that may stand between a marker and the value that it announces."""

CONCLUDES: Final = re.compile(
    r"\b(?:so(?! that| far| on)|thus|therefore|hence|(?:which|that) means|resulting in|in (?:total|all"
    r"|conclusion)|altogether|finally|logo|donc|ainsi|also(?=,)"
    r"|daher|somit|por (?:lo )?tanto|entonces|portanto|quindi|dus|zatem|więc|итак|значит|следовательно)\b"
    r"|所以|因此|综上|故|∴"
)
SUBORDINATES: Final = re.compile(
    r"\b(?:when|whenever|if|since|because|where|after|before|given|while|whereas|although|though|unless|assuming|using"
    r"|(?:^|(?<=, ))as(?! many| much| an? )|^with|so that|compared|rather than|instead of|out of|attained"
    r"|achieved|occurring"
    r"|lorsque|quand|car|parce|wenn|weil|cuando|porque|quando|perché|когда|если)\b|当|因为|如果|此时"
)
RESTATES: Final = re.compile(r"\W*(?:which is|which equals|that is|equivalently|soit|即)")
COPULA: Final = re.compile(
    r"(?:\b(?:is|that's|it's|are|was|were|be|equals?|comes to|totals?|total of|gets?|gives|leaves|makes|has|have"
    r"|returns?|into|becomes?|yields|est|sont|ist|sind|beträgt|es|son|é|è|wynosi|равн[аоы]|равен)\b|[是为得有共剩:：→⇒]|[-=]>|等于|\bi\.e\.)"
    r"[^\w(]*(?:(?!(?:in|for|on|at|by|to|from)\b)[a-z]+ ?){0,2}$"
)
CIRCUMSTANCE: Final = re.compile(
    r"(?:\b(?:in|for|after|on|over|during|from|at|per|every|within|with|all|each|the|these|those|of|among|across|her|his"
    r"|their|en|pour|dans|für|nach|para|em|за|через)|[在第每])\W*$"
)
AMOUNT_OF: Final = re.compile(
    r"\b(?:a|an|the) (?:\w+ ){1,2}of\W*$|\bleft with\W*$|\b(?:sells?|sold|bought) \w* ?for\W*$"
)
""""A profit of 12" and "left with 12" name an amount, and no circumstance."""

_SOFT: Final = rf"(?:(?:be|been|equal|to|exactly|just|only|also|really|actually|an?|the|{_ROUGHLY}) ?)"
_NOT: Final = r"(?:\bnot|n't|\bnever|\bcannot|\bpas|\bnicht|\bno es|\bnão é|\bnon è|\bniet|\bnie|\bне)"
DENIED: Final = re.compile(
    rf"(?:{_NOT}(?: (?P<verb>(?!(?:is|are|was|were|equals|only|but)\b)[^\W\d]+))? ?{_SOFT}*|≠|\\neq?|不是|不为|不等于"
    r"|并非"
    r"|\b(?:anything but|other than|except|instead of|rather than))[ (\[]*$"
    r"|\b(?:not true|false|not the case|don't think|do not think|doubt)(?: that)?(?: [^\W\d]+){1,5}\W*$"
)
DENIED_AFTER: Final = re.compile(
    r"[ )\]]*(?:[a-z]+ ){0,2}?(?:,? ?(?:but|and|which) )?(?:(?:that|this|it) ?)?"
    r"(?:(?:is|are|'s|was|would be) (?:clearly |also )?(?:wrong|incorrect|impossible|invalid|extraneous|rejected"
    r"|too (?:high|low|big|small|large|many|few)|a (?:common )?(?:mistake|trap)"
    r"|not (?:the (?:\w+ )?answer|a (?:valid|solution|root)|right|correct|possible|valid|it\b))"
    r"|(?:isn't|cannot be|can't be) (?:the (?:\w+ )?answer|right|correct)|(?:does not|doesn't) (?:work|satisfy)|是错)"
)
_AT_LEAST: Final = r"at least|no (?:less|fewer) than|au moins|mindestens|al menos|pelo menos|almeno|не менее|至少\w?"
_AT_MOST: Final = r"at most|up to|no more than|au plus|höchstens|como máximo|no máximo|не более|[至最]多\w?"
BOUNDED: Final = re.compile(
    rf"(?:(?P<least>{_AT_LEAST})"
    rf"|(?<!add )(?<!adds )(?<!sums )(?<!sum )(?<!ing )(?<!ed )(?<!rounds )(?<!round )(?P<most>{_AT_MOST})"
    r"|\b(?:more|less|greater|fewer|larger|smaller|higher|lower|bigger|longer|shorter) than(?: or equal to)?"
    r"|(?:\b(?:is|are|be|was|just|well|slightly|little|bit|has|have|costs?)|^|:) ?(?:over|under|above|below)|\bexceeds?"
    r"|\bbetween|\bsomewhere \w+|(?:plus|moins|más|menos|mais) de|(?:mehr|weniger) als|(?:più|meno) di|(?:meer"
    r"|minder) dan|(?:więcej|mniej) niż|больше|меньше"
    r"|大于|小于|超过|少于|多于|不到|[<≤≥]|(?<![-=])>|\\[lg]eq?)[ (\[]*$"
)
BOUNDED_AFTER: Final = re.compile(
    r"[ )\]]*(?:[a-z]+ )?,? ?\(?(?:(?P<least>or (?:more|greater|higher|above|over)|at least|以上)"
    r"|(?P<most>or (?:less|fewer|lower|below|under)|at most|以下))(?! ?[a-z]+ly\b| ?[0-9])"
)
ASKS_LEAST: Final = re.compile(rf"least|minim|fewest|smallest|lowest|\bmust\b|\bneed|requir|最[少小]|{_AT_LEAST}")
ASKS_MOST: Final = re.compile(rf"\bmost\b|maxim|greatest|largest|highest|\bcan\b|\bcould\b|最大|{_AT_MOST}")
HEDGED: Final = re.compile(
    r"(?:^|[,;:—] ?|\b(?:but|so|and) )(?:maybe|perhaps|possibly|peut-être|vielleicht|quizás?|tal ?vez|forse)\b[^,;]*$"
    r"|\b(?:i(?:'d| would|'ll| will)? guess|(?:my|best|wild|rough) guess|i'm guessing)\b[^;]*$"
    r"|(?:\bmight(?: \w+)?|\b(?:may|could)(?: also| well)? be|\bmaybe|\bperhaps|\bpossibly|可能[是为]?|也许是?|大概是?"
    rf"|peut-être|vielleicht|quizás?|возможно)(?: either)? ?{_SOFT}*[ (\[]*$"
)
UNDECIDED: Final = re.compile(
    r"\b(?:i|we)(?:'m| am|'re| are)? (?:really |still |just )?(?:(?:cannot|can't|can not|unable to|(?:haven't"
    r"|have not) been able to) "
    r"(?:tell|decide|determine|say|choose|be (?:sure|certain))|not (?:\w+ )?(?:sure|certain)|unsure|(?:don't"
    r"|do not) know)"
    r"|(?:^|[,;.(] ?|but )not sure|(?:just|only) a guess|不确定"
)

OR: Final = r"or|ou|oder|o|oppure|lub|albo|или|或者?"
AND: Final = r"and|et|und|y|e|en|i|и|和|与|及"
JOINT: Final = re.compile(
    rf"(?:[ ,;，；、&]|\\\\|(?<![a-z])(?:{AND}|{OR})(?: else| also| maybe| possibly| perhaps)?(?![a-z']))*+"
)
OFFERS_CHOICE: Final = re.compile(rf"(?<![a-z'])(?:{OR})(?![a-z])")
QUALIFIES: Final = re.compile(r"[ ,;，(]*(?:for\b|where\b|with\b|\\forall|∀|其中)")
RANGES_OVER: Final = re.compile(
    r"[a-z](?: ?, ?[a-z])* ?(?:\\in|∈) ?(?:\\mathbb ?)?[znrℤℕℝ]\b(?! ?(?:\\setminus|-|\\ ))"
)
RESTRICTS: Final = re.compile(r"\b(?:otherwise|else|except|but|not|odd|even|only|prime|if|when)\b|(?<![<>!])=")
"""With one of these, a closing "for ..." or "where ..." is part of the answer."""
REMARK: Final = re.compile(rf" ?[(（](?!(?:{OR}|and|not)\b)[^()]*[)）]\W*")
CHANGES_MEANING: Final = re.compile(
    r"\b(?:or|and|but|except|otherwise|not|than|if|when|multiples?|odd|even|primes?|all|any|every|times|plus|minus"
    r"|divisible|factors?|powers?)\b"
)
DESCRIBES: Final = re.compile(r"(?:\w+ly |indeed |also )?(?:correct|right|consistent|the same|valid|unique|an?|in)\b")
RISES: Final = re.compile(r"profit|gain|increase|\brise|change|\bnet\b")
FALLS: Final = re.compile(r"\b(?:loss|los[et]s?|decreas\w+|drops?|falls?|fell|deficit|declin\w+)(?: of| by)?\W*$")
BELOW_ZERO: Final = re.compile(r"\W*(?:\w+ ){0,2}(?:below (?:zero|freezing)|in debt)")
_MIGHT_BE: Final = r"(?:it|that|the answer) (?:could|might|may)(?: also)? be"
OR_ELSE: Final = re.compile(
    r"(?: if [^.\n]{1,60}?)?(?:[\s}$*.,;()，（]|\\[)\]]){0,12}+(?:(?:but|and|though|although) )?"
    rf"(?:(?:(?:{OR})(?: else| maybe| perhaps| possibly| equivalently)?|otherwise|alternatively|unless|to|{_MIGHT_BE}"
    rf"|maybe|perhaps|possibly)(?![a-z])|(?=\S{{1,30}} is also possible))"
    rf"(?:,? (?:{_MIGHT_BE}|(?:it|that|the answer)(?: is|['’]s)))?,? ?",
    re.IGNORECASE,
)
"""Matched against the text after a value. Another value follows it."""
OVERRULES: Final = re.compile(
    r"\b(?:but|however|yet),? (?:(?:actually|really|in fact),? )?(?:it|that|this|the \w+(?: answer)?)"
    r"(?: really| actually)?(?: is|'s)\W*$"
)

ADMITS: Final = re.compile(
    r"\b(?:i(?:'ve| have)? (?:made (?:an?|some) (?:\w+ )?(?:mistake|error|slip)|mis(?:read|counted|calculated|copied)"
    r"|forgot|overlooked|was wrong)|my (?:mistake|bad|error)|oops|scratch that|correction ?:|let me (?:correct"
    r"|fix|redo))"
    r"|不对|算错|更正"
)
"""The writer owns up to an error."""
REJECTS: Final = re.compile(
    r"[\W_]*(?:(?:but|wait|hmm+|actually|sorry|oh|however|hold on|ah)\W+){0,3}(?:no(?:[,.!—]|$)|scratch that"
    r"|(?:that|this|which|it)?(?: ?is|'s| was) (?:wrong|incorrect|not (?:right|correct|it\b)|an? (?:slip|mistake"
    r"|error))"
    r"|(?:that|this|it) (?:can't|cannot) be (?:right|correct))"
)
"""Directly after an answer, it takes that answer back."""
PAUSES: Final = re.compile(
    r"(?:^|[.!?—,] ?)(?:but |oh,? |hmm+,? )?(?:the (?:true|actual|real|corrected) \w+ is|looking again|wait\b"
    r"|actually\b|hold on|on (?:second thought|reflection)|sorry\b|attendez|moment[,!])|等等"
)
CONFIRMS: Final = re.compile(
    r"\b(?:yes|yep|(?:is|are|'s|looks|seems) (?:right|correct|fine|consistent)|checks? out|matche?s?|verif\w*"
    r"|confirm\w*|same"
    r"|as (?:expected|before|required)|still|holds|works|agrees)\b|[✓✔✅]|checkmark"
)
CHECKS: Final = re.compile(
    r"[\W_]*(?:\d\W+)?(?:step \d+\W+)?(?:(?:(?:as )?(?:an? )?(?:rough|quick|sanity|spot|final)[ -]"
    r"|as a )?check(?:ing|s)?\b"
    r"|verif|vérif|(?:to|let's|let us|let me|we can|you can|just to) (?:\w+ly )?(?:double[- ])?(?:check|verify|confirm)"
    r"|double-check|indeed|note\b|n\.b\.|p\.s\.|estimate|for (?:reference|comparison|context)|by the way|fun fact|tip\b"
    r"|for (?:instance|example)|e\.g\.|a common (?:mistake|error)|the fact that|the converse|that (?:took|would)"
    r"|probe\b|comprob|проверка|验证|检验|注意?[:：])"
)
"""Opens a check or a remark."""
OFFERS_HELP: Final = re.compile(
    r"\b(?:let me know|hope (?:this|that|it)|feel free|would you like|do you want|want me to|happy to"
    r"|if you(?: have| need| want|'d like| would like| like| meant?))"
)
SUPPOSES: Final = re.compile(
    r"\b(?:if|had|otherwise|without)\b.*(?:\bwould\b|'d\b)|(?:\bwould\b|'d\b).*\bif\b|^if you\b|\bwould(?:n't| not)\b"
)
PLANS: Final = re.compile(
    r"\W*to (?:find|get|calculate|solve)\b[^,=]*, (?:just |you |we )*(?:add|subtract|multiply|divide)\b(?:(?!get"
    r"|giv|result|\bis\b)[^=])*$"
)
BRANCHES: Final = re.compile(r"\b(?:or|otherwise|alternatively|unless|if|maybe|perhaps)\b|或")
STOPS_SHORT: Final = re.compile(
    r"(?:(?<![-*])[-+/=×÷^(,]|(?<=[0-9] )\*|\\(?!infty|pi|square|blacksquare|checkmark)[a-z]+|\b(?:the"
    r"|(?<![-+*/×÷·−])(?<![-+*/×÷·−] )an?"
    r"|of|to|and|is|so|we|by|with|that|but|then))\s*\Z"
)

_ENGLISH: Final = frozenset("the is are of and to how what so has we in for answer".split())  # noqa: SIM905
_EUROPEAN: Final = frozenset(
    """le la les est de des du un une donc combien il elle réponse et der die das ist sind und ein eine wie viel viele
    also antwort el los las es son por cuánto cuántos cuántas una respuesta del que é os um uma quanto quantos resposta
    portanto è di quindi risposta sono quanti het een van dus antwoord hoeveel jest ile się odpowiedź wynosi coûte
    kostet cuesta custa costa ergebnis beträgt oder nicht sich tem na para se con per ont sont au zijn""".split()  # noqa: SIM905
)


def has_decimal_comma(text: str) -> bool:
    """Whether the text is in a language that writes 7,5."""
    words = set(re.findall(r"[^\W\d]+", text.lower()))
    foreign = len(words & _EUROPEAN)
    is_enough = foreign > 1 or (foreign == 1 and len(words) < 5)
    return (is_enough and foreign > len(words & _ENGLISH)) or re.search("[а-яё]{3}", text) is not None
