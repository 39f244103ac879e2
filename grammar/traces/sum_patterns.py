"""The phrases of a worked addition, as patterns over the kinds of word in `sum_words.py`.

A pattern is a regular expression in which each name stands for one word. Words such as "the" and "we" are gone.
Besides, Y stands for a number that is 0 or 1, and ~ for any lower-case word.
"""

_END = "(?! R* (A | O | E | M | D | N))"
_NUMBER = f"N P?+ {_END}"
_SAYS = "(K | E | is | of | T)"
_IS = "(K | E | is)"
_FROM = "(from (previous | last | right | above | P | I) (column | place | addition | total | digit | digits)?)"
_NEXT = "(next (column | place)? | P)"
_ONWARD = "(over | forward | on | up)? ((to | into | onto | above | for) (next | following)? (P | column | place)?)?"
_CARRIED = (
    "(((previous | final)? (carry | carried) (over | in)? (digit | value)? (of? N P? | (K | E) Y | L N R)?"
    f" | N P? (is? (carry | carried) over? (?! N | of) | (?= {_FROM}))) {_FROM}?)"
)
_NOTE = "(L (?! A) (~ | P | C | (from | in) N){1,10} R)"
_TERM = f"(L{{0,3}} ({_CARRIED} | N P? (from N)?) {_NOTE}? R{{0,3}})"
_PLUS = f"(C? L? (A | plus) {_TERM})"
_AND_CARRY = f"(C? L? (and | with | along with) {_CARRIED} R?)"
_RESULT = f"(C? (to | and)? (E | T | is to? | total is | (?<= R) K) (in | K)? (total of?)? Z{{0,2}} {_NUMBER})"
_SIDES = f"(E {_TERM} (A {_TERM}){{1,3}} | E N P? (?= E)){{0,2}}"
_LISTED = f"({_TERM} (C {_TERM})? C? (and | to) {_TERM})"
_DIGIT = f"(N (from N | {_NOTE})?)"
_PAIR = f"({_DIGIT} (C | C? and)? {_DIGIT})"
_SPLITS = "(E | is | or | L | as | into)"
_OF_ANSWER = "(answer | result | total)"
_IN_PLACE = f"(down? (in | at | as | under | below | for | into) {_OF_ANSWER}? P (digit | of {_OF_ANSWER})?)"
_BOUNDED = "(G | H | exceeds | exceed | at (least | most) | over | under | above | below)"
_MORE_THAN = f"((more | less) than (or is to)? | {_BOUNDED})"
_ADDING = (
    "(A | plus | add | with | and (?= carried | N (carried | from) | Y more | carry Y? (?! is Y) is)) (in | on | back)?"
)
_IN_A_FIELD = f"(S | B) (running | total | result) K {_NUMBER}"
_ADMITS = "(wait | no | oops | actually | sorry | mean | correction | should)"
_NEEDS = "(need | needs | needed | require | requires | required | is)"
_A_CARRY = "(carried N | carry (of? N)? | N carried)"

PHRASES: dict[str, tuple[str, ...]] = {
    "item": ("I", "item K (N (O N)? | ~ N) (?= B | S | Z | W | L)"),  # Step 2
    "row": ("W",),
    "difference": ("N is only? N ((more | less) than | short of | away from | above | below) N",),
    "digit of": (f"P digit? (of | in) N {_IS} N {_END}",),  # the tens digit of 47 is 4
    "remainder": (f"((write | digit | result digit?) (K | E)?)? (N | total)? M N E N {_END}",),  # 14 mod 10 = 4
    "quotient": (f"(carry out? (K | E)?)? (N | total)? D N E N {_END}",),  # 14 // 10 = 1
    "split": (
        f"(N P (C? and? N P){{0,30}} | N) C? {_SPLITS} (same as)? N P ((and | A | C | C and) N P){{0,30}} {_END}",
        f"N P (and N P){{0,30}} C? (E | is | or | L | T) N {_END}",  # 13 tens, or 130
        f"(is | or | L) N P (and | A | C) N P {_END} (?! C? and? N P)",  # which is 1 ten and 6 ones
    ),
    "ending": (f"N (A N)? (ends | end) (in | with) N {_END}",),
    "hop": ("((?<= N) | (?<= R)) T N L (A | add | plus) N R",),  # → 8874 (+2000)
    "mend": (f"{_ADMITS} (C | K | S | {_ADMITS}){{0,4}} is? N {_END} (?! plus | P | and N)",),  # no wait, that's 14
    "into": ("N (into | as) N (C N){0,60} C? and N (?! A | O | P | E)",),  # split 2759 into 2700 and 59
    "running": (f"(running total? | total far) {_IS}? {_NUMBER}",),
    "less": (
        f"(subtract | take (away | off | back)) (final | back)? N (back | off | away)? ({_RESULT} | K {_NUMBER})",
    ),
    "regroup": ("carry (?= N P? (as | into) N)",),  # regroup 16 ones as ...: no carry of 16
    "sum": (
        f"{_TERM} {_PLUS}{{1,3}} {_AND_CARRY}? {_SIDES} ({_RESULT} | (?! R* (A | O | E | M | D | plus)))",
        f"(add | total of) up? {_LISTED} {_PLUS}? ({_RESULT} | K {_NUMBER} | (?! A | O | E))",  # add 4 and 9
        f"{_LISTED} {_AND_CARRY}? (add up? to | is | total) {_NUMBER}",  # 4 and 9 make 13
    ),
    "more": (  # plus the carried 1 makes 14
        f"{_ADDING} {_TERM} (more | back)? ({_RESULT} | K {_NUMBER} | {_IN_A_FIELD})",
        f"add K A? N {_IN_A_FIELD}",
    ),
    "carry total": (  # with the carry, 14
        f"(Y more)? from carry is {_NUMBER} | (?<= C) or? N (with | once | after | add) add? carry (?! N | of)",
        f"(with | after | add) add? carry {_FROM}? C? (is | K | E | T)? {_NUMBER} (?= C? write | S | Z)",
    ),
    "digits": (  # the digits are 7 and 1
        "digits K S Z N S Z N",
        f"(digit | digits) (to add)? {_IS}? L? {_PAIR} {_END} (?! C? and? N (C | and | S | Z))",
        f"(?<= P) (K | is | C is) {_PAIR} (?! A | O | N | C N | C? and N)",
    ),
    "operand": (  # a = 7
        f"(operand | (first | second | top | bottom) (digit | number)?) {_IS} N {_END}",
        f"digit (of | from) (first | second) number? {_IS} N {_END}",
    ),
    "never carry": (
        f"no (column | columns) {_NEEDS} (any | to)? carry",
        "no carry (is? (needed | required))? (anywhere | at all | in any)",
    ),
    "no carry": (
        "no (need to | to | more | further | final | is)? carry (over | out)? (?! in | from)",
        f"carry (out | over)? {_IS}? no",
    ),
    "no carry in": ("no previous carry", f"no carry (in | {_FROM})", "carry in K no"),
    "final carry": (  # bring down the carried 1
        "((write | bring | place | prepend) down? | add (?= final | last) | only is?) (final | last)?"
        f" {_CARRIED} down? (?! A | plus | to next)",
        f"(final | last) (carry | carried) (over | out)? digit? ({_SAYS} | C)? final? (N {_END} | L N R)?",
        f"{_A_CARRY} (is (final | first | leftmost | P) | (goes | is written) (in | at) front)",
        f"{_A_CARRY} (is brought | goes) down",
        "final N (?! digit | digits | A | O) | prepend N | N (in | at) front | carry only",
    ),
    "carry in": (
        f"(carry in | (previous | initial | starting) carry | (start | starting | begin) with carry) {_SAYS}? N {_END}",
        f"(carry over? {_SAYS}? N | N carry | N carried over?) {_FROM}",
        f"carry {_FROM} {_SAYS} N | carried over? N {_FROM}? (?! to)",
        f"(add | plus | A) {_CARRIED} {_END}",
    ),
    "either carry": (f"with carry over? of? N {_END} (?! to)",),
    "carry": (
        f"(carry | carried) (over | out | forward)? (digit | value)? {_SAYS}? (other | final | P digit (L | C)?)?"
        f" {_NUMBER} R? {_ONWARD}",
        f"carry (to | for | into) {_NEXT} {_SAYS} {_NUMBER} | carry over? L N R | carry out? K yes",
        f"N P? (is (carried | carry) | to carry | carried | up (?! to) | carry (?! N | {_SAYS} N)) {_ONWARD}",
        f"(N P? (move | goes) | move N P?) (over | up | on)? (to | into) {_NEXT} | N P? as carry",
    ),
    "unchanged": (  # the other digits, 21, stay the same
        "(final | other | rest of?) (higher | leftmost)? (digit | digits)? (of N)? (L? N R? | C N C)? (is | goes)"
        " (unchanged | same | as is | brought down | down)",
        "(bring | write) down? (final | rest of?) (digit | digits) (of N)? (L | K | C)? N?",
        "bring down N (C N){0,100} (C | C? and) N (?! A | O | P)",
    ),
    "bring": (
        f"bring down? (final | last)? digit? {_NUMBER} down? {_IN_PLACE}?",
        f"N is brought down | only is? digit? N {_END} | N (is | goes) unchanged",
    ),
    "listed": (  # 1, 4, 4, 7
        "N ((C | C? and | T | B)? N){1,200000} (?! A | O | P | L A)",
        "N L from? P digit? R (C? and? N L from? P digit? R){1,100}",
    ),
    "so far": (f"(far | (partial | current | running) (result | answer | digits)) ({_IS} | C is)? {_NUMBER}",),
    "write": (
        "(write | place | set | note | output) down? (K | E)? (only | whole | full | entire)?"
        f" (number | digit | total | P digit L?)? {_NUMBER} (?! C? and? N (C | and)) {_IN_PLACE}?",
        f"{_OF_ANSWER}? digit (written | to write)? {_IS} {_NUMBER}",
        f"(result | answer)? digit N {_END} (?= C | S | Z | R | and)",
        f"N P? (is? written | goes | down) {_IN_PLACE}? | N {_IN_PLACE} | N (?= C? and? carry Y (?! A | plus))",
    ),
    "value": (  # Hundreds: 3
        f"P (digit | digits)? (of {_OF_ANSWER})? R? (K | is | E | T | B result K) {_NUMBER}"
        f" (?! {_NOTE}? plus | {_NOTE} A | C? and N | C N)",
    ),
    "comparison": (f"N? is? no? {_MORE_THAN} N {_END}", "N? is N or (more | less)"),
    "total": (
        f"total ({_IS} | of) {_NUMBER} | T N {_END} | N is N (digit | digits) | is N in (total | all)",
        f"((?<= S) | (?<= C)) is N {_END} (?= S | C | Z | far) (?! C N)",  # That's 13.
        f"add up to N {_END}",
    ),
    "result": (f"result {_IS} {_NUMBER}",),
    "nearest": ("nearest P | L P digit? R | (from | of) P | (?<= N) P",),  # No column that is to come.
    "place": ("P",),
    "number": (f"(?<! A) (?<! O) (?<! E) (?<! M) (?<! D) N {_END}",),
}
"""Each kind of phrase, with its forms. Where several begin at one word, the first is taken."""
