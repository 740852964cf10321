"""English sentences that give somebody a trait, such as "Ione's blue eyes"."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

# Each character of a person's name is replaced by this one, so that positions stay.
PERSON = "\ue000"

_FUNCTION_WORDS = """a an the this that these those her his their my your its our he she they we it
    i you him them me and or but nor as than like of in on at to by for from with into onto upon
    over under through behind against about toward towards off up down out when while where which
    who was were is are be been had has have not no two"""
_STOP = "|".join(_FUNCTION_WORDS.split())
_WORD = rf"(?!(?:{_STOP})\b)[^\W_]+"
_ADJECTIVES = rf"(?:{_WORD}(?:,?\s+(?:and\s+)?|-)){{1,5}}?"
_NAME = rf"(?<!{PERSON})(?P<owner>{PERSON}++)"
_OWNER = rf"(?:{_NAME}(?:'s?|,?\s+whose)|\b(?P<pronoun>her|his))\s+"
_IS = (
    r"(?:were|was|are|is|remained|stayed|shone|glittered|gleamed|flashed|sparkled|ha[ds] \w* ?been)"
)
# It ends before a word that is no noun, so "were two blue lakes" says nothing.
_PREDICATE = (
    rf"(?:(?:as|of|an?|the)\s+){{0,2}}(?P<words>(?:{_WORD}(?:,?\s+|-)){{0,3}}{_WORD}"
    rf"(?:\s+and\s+{_WORD}(?=\s*[,.;!]))?)"
    r"(?=\s*(?:[^\w\s'-]|\Z)|\s+(?:as|and|but|like|in|that)\b)"
)
_COMPOUND = r"(?!-|\s+(?:ribbon|band|clip|pin|brush|dye|net|tie|patch|shadow|bow|comb)s?\b)"
_SENTENCE = r"""(?s)\S(?:\b(?:Mrs?|Ms|Dr|St)\.|[^.!?]|[.!?]++["']*+(?=\s+[a-z]|\S))*+[.!?"']*"""
_IMAGINED = r"""(?ix)\b(?:if|wish|imagin|dream[te]|pretend|suppos|fanc[iy]|disguis|dye|wig\b
    |contact\ lens|as\ though|whether|used\ to|once\ had|mistak|wrongly|lied\b)"""
_DENIED = r"(?i)\b(?:not|never|no|nor|neither|would|might|without|instead)\b|n't\b"
_OTHERS = r"""(?ix)\b(?:him|me|us|them|i|you|we|they|(?:grand)?(?:mo|fa)ther|sister|brother|daughter
    |son|wife|husband|aunt|uncle|cousin|friend|stranger|wom[ae]n|m[ae]n|girl|boy|child|baby|lady
    |other|king|queen|captain|guard|doctor|maid|cat|dog|horse|someone|somebody)s?\b"""
# What stands before "her eyes" when they are the subject's own; "met her eyes" are another's.
_OWN = r"""(?ix)(?:[,;:—–(-]|\b(?:and|with|as|while|narrow|clos|open|shut|roll|rais|lift|lower|blink
    |toss|shook|brush|comb|fix|turn|wip|rubb?|widen|braid|ti|dropp?|shad|avert|back|aside|up|pinn?
    |tuck|twist|smooth|squint|kept|cast)(?:e?[ds]|ing)?)\s*\Z"""
_OPENS_CLAUSE = r"""(?ix)(?:\A|[,;:—–"]|\b(?:and|but|when|then|as|while|after|before|so|yet|now
    |said|asked|cried|answered|whispered|replied|sighed|exclaimed))\W*\Z"""


class Person(NamedTuple):
    # Empty for somebody who is not known for sure.
    note: str
    # "her" or "his", if that is known.
    pronoun: str = ""


class Attribution(NamedTuple):
    note: str
    # The words that describe the trait, and where they start.
    words: str
    start: int
    # It is a Dataview field, whose words are the value and nothing else.
    is_field: bool = False


def noun_of(field: str) -> str:
    """`eye_color` is about eyes."""
    words = re.sub(r"[_-]", " ", field).lower()
    return re.sub(r"(?<=\w) ?colou?r\Z", "", words)


@cache
def _patterns(field: str) -> list[re.Pattern[str]]:
    noun = noun_of(field)
    word = re.escape(noun).replace(r"\ ", r"\s+") + "s?" * (noun != field)
    trait, words = rf"{word}(?:\s+colou?r)?\b{_COMPOUND}", f"(?P<words>{_ADJECTIVES})"
    having = rf"(?P<words>{_WORD}(?:-{_WORD})?)[- ]{re.escape(re.sub('e?s?$', '', noun))}ed\b"
    subject, also = rf"{_NAME}(?:,\s+who)?\s+", rf"(?:(?:an?\s+)?{_ADJECTIVES}(?<=and ))?"
    forms = (
        rf"{_OWNER}{words}{trait}",
        rf"{_OWNER}(?:{_ADJECTIVES})?{trait}(?:,?\s+(?:which\s+)?{_IS}|,)\s+{_PREDICATE}",
        rf"{subject}(?:had|has|(?:was|is)\s+(?:an?\s+)?{_ADJECTIVES}with)\s+{also}(?:the\s+)?"
        rf"{words}{trait}",
        rf"\bthe\s+{words}{trait}\s+of\s+{_NAME}(?!')",
        rf"\bthe\s+{words}of\s+{_OWNER}{trait}",
        rf"\b{having},?\s+(?:{_WORD}\s+)?{_NAME}(?!')",
        rf"{_NAME}(?:,|\s+(?:was|is))\s+(?:an?\s+)?(?:{_ADJECTIVES})??{having}"
        r"(?=\s*[^\w\s]|\s+(?:and|girl|boy|woman|man|child)\b)",
    )
    return [re.compile(form, re.IGNORECASE) for form in forms]


def attributions(
    text: str, field: str, people: Mapping[int, Person], own: Person | None
) -> Iterator[Attribution]:
    """`people` says who stands at each run of `PERSON`. `own` is whom the note is about."""
    yield from _inline_fields(text, field, people, own)
    for sentence in re.finditer(_SENTENCE, text):
        start, end = sentence.span()
        if "?" in sentence[0][-3:] or noun_of(field)[:3] not in sentence[0].lower():
            continue
        for match in (m for form in _patterns(field) for m in form.finditer(text, start, end)):
            said = text[start : match.end()]
            clause = re.split(r"[,;:—–]", text[start : match.start()])[-1] + match[0]
            if re.search(_IMAGINED, said) or re.search(_DENIED, clause):
                continue
            if match["owner"]:
                person = people.get(match.start("owner"))
            else:
                person = _antecedent(text, start, match, people, own)
            if person and person.note:
                yield Attribution(person.note, match["words"], match.start("words"))


def _inline_fields(
    text: str, field: str, people: Mapping[int, Person], own: Person | None
) -> Iterator[Attribution]:
    pattern = rf"(?im)(?:^|[\[(])\s*{re.escape(field)}::[ \t]*([^\])\n]*[^\])\s])"
    for match in re.finditer(pattern, text):
        line = text.rfind("\n", 0, match.start()) + 1
        named = {person.note for at, person in people.items() if line <= at < match.start()}
        named = named or {own.note if own else ""}
        if len(named) == 1 and (note := named.pop()):
            yield Attribution(note, match[1], match.start(1), is_field=True)


def _antecedent(
    text: str, start: int, match: re.Match[str], people: Mapping[int, Person], own: Person | None
) -> Person | None:
    """Whose "her" it is: the only person of the sentence, who is also its subject."""
    at, pronoun = match.start("pronoun"), match["pronoun"].lower()
    if text.count('"', 0, at) % 2:
        return None
    # Whoever is named in speech is not on the scene.
    told = re.sub(r'"[^"]*"', lambda speech: '"' * len(speech[0]), text)
    before, sentence = told[start:at], told[start : match.endpos]
    named = {index: people[index] for index in people if told[index] == PERSON}
    named = {index: each for index, each in named.items() if start <= index < match.endpos}
    persons = set(named.values()) or {own or Person("")}
    other_sex = r"(?i)\b(?:he|his)\b" if pronoun == "her" else r"(?i)\b(?:she|her)\b"
    if len(persons) > 1 or re.search(_OTHERS, before) or re.search(other_sex, sentence):
        return None
    if re.search(r"[\w,]\s+(?!I\b)[A-Z]", sentence) or (
        before.strip('" ') and not re.search(_OWN, before)
    ):
        return None
    if named:
        first = min(named)
        is_subject = re.search(_OPENS_CLAUSE, told[start:first]) and not re.match(
            f"{PERSON}+'", told[first:]
        )
        # In "Her blue eyes shining, Ione ran", the subject comes second.
        leads = first < at or re.fullmatch(r"(?:\s+\w+){1,3},\s+", told[match.end() : first])
        if not (is_subject and leads):
            return None
    person = persons.pop()
    return person if person.pronoun in ("", pronoun) else None
