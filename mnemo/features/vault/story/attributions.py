"""English sentences that give somebody a trait, such as "Ione's blue eyes"."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from mnemo.features.vault.story.adjectives import FEATURES, only_describe

# Each character of a person's name is replaced by this one, so that positions stay.
PERSON = "\ue000"

_FUNCTION_WORDS = """a an the this that these those her his their my your its our he she they we it
    i you him them me and or but nor as than like of in on at to by for from with into onto upon
    over under through behind against about toward towards off up down out when while where which
    who was were is are be been had has have not no two"""
_FUNCTION_WORD = "|".join(_FUNCTION_WORDS.split())
# Any word but a function word.
_WORD = rf"(?!(?:{_FUNCTION_WORD})\b)[^\W_]+"
# Up to five words before a noun, as in "long, dark and curly ".
_ADJECTIVES = rf"(?:{_WORD}(?:,?\s+(?:and\s+)?|-)){{1,5}}?"
_NAME = rf"(?<!{PERSON})(?P<owner>{PERSON}++)"
# "Ione's ", "Ione, whose ", "her " or "his ".
_OWNER = rf"(?:{_NAME}(?:'s?|,?\s+whose)|\b(?P<pronoun>her|his))\s+"
_IS = (
    r"(?:were|was|are|is|remained|stayed|shone|glittered|gleamed|flashed|sparkled|ha[ds] \w* ?been)"
)
# What follows "her eyes were". It ends before a word that is no noun, so
# "were two blue lakes" says nothing.
_PREDICATE = (
    rf"(?:(?:as|of|an?|the)\s+){{0,2}}(?P<words>(?:{_WORD}(?:,?\s+|-)){{0,3}}{_WORD}"
    rf"(?:\s+and\s+{_WORD}(?=\s*[,.;!]))?)"
    r"(?=\s*(?:[^\w\s'-]|\Z)|\s+(?:as|and|but|like|in|that)\b)"
)
# In "her red hair, blue eyes and freckles", the hair is not blue.
_NOT_ANOTHER_FEATURE = rf"(?!\s+(?:{_WORD}[\s-]+){{1,3}}(?:{'|'.join(FEATURES)})\b)"
# A "hair ribbon" is not hair.
_NOT_A_COMPOUND = r"(?!-|\s+(?:ribbon|band|clip|pin|brush|dye|net|tie|patch|shadow|bow|comb)s?\b)"
_SENTENCE = r"""(?s)\S(?:\b(?:Mrs?|Ms|Dr|St)\.|[^.!?]|[.!?]++["']*+(?=\s+[a-z]|\S))*+[.!?"']*"""
# Words after which the rest of a sentence need not be true.
_IMAGINED = r"""(?ix)\b(?:if|wish|imagin|dream[te]|pretend|suppos|fanc[iy]|disguis|dye|wig\b
    |contact\ lens|as\ though|whether|used\ to|once\ had|mistak|wrongly|lied\b)"""
_DENIED = r"(?i)\b(?:not|never|no|nor|neither|would|might|without|instead)\b|n't\b"
# Words for somebody else, whom a later "her" or "his" may mean.
_OTHER_PEOPLE = r"""(?ix)\b(?:him|me|us|them|i|you|we|they|(?:grand)?(?:mo|fa)ther|sister|brother
    |daughter|son|wife|husband|aunt|uncle|cousin|friend|stranger|wom[ae]n|m[ae]n|girl|boy|child|baby
    |lady|other|king|queen|captain|guard|doctor|maid|cat|dog|horse|someone|somebody)s?\b"""
# What stands before "her eyes" when they are the subject's own; "met her eyes" are another's.
_BEFORE_OWN_TRAIT = r"""(?ix)(?:[,;:—–(-]|\b(?:and|with|as|while|narrow|clos|open|shut|roll|rais
    |lift|lower|blink|toss|shook|brush|comb|fix|turn|wip|rubb?|widen|braid|ti|dropp?|shad|avert
    |back|aside|up|pinn?|tuck|twist|smooth|squint|kept|cast)(?:e?[ds]|ing)?)\s*\Z"""
# What stands before a name that is the subject of its clause.
_OPENS_CLAUSE = r"""(?ix)(?:\A|[,;:—–"]|\b(?:and|but|when|then|as|while|after|before|so|yet|now
    |said|asked|cried|answered|whispered|replied|sighed|exclaimed))\W*\Z"""
_CLAUSE_BREAK = r"[,;:—–]"
_SPEECH = r'"[^"]*"'
# A capital in the middle of a sentence: the name of somebody who has no note.
_UNKNOWN_NAME = r"[\w,]\s+(?!I\b)[A-Z]"
# The " shining, " of "Her blue eyes shining, Ione ran".
_END_OF_OPENING_PHRASE = r"(?:\s+\w+){1,3},\s+"


class Person(NamedTuple):
    # The path of the person's note. Empty for somebody who is not known for sure.
    note: str
    # "her" or "his", if that is known.
    pronoun: str = ""


class Attribution(NamedTuple):
    """A place where prose gives a person a trait, such as the "blue" of "Ione's blue eyes"."""

    # The path of that person's note.
    note: str
    # The words that describe the trait, and where they start.
    words: str
    start: int
    # It is a Dataview field, whose words are the value and nothing else.
    is_field: bool = False


def noun_of(field: str) -> str:
    """Return the noun that a field describes: "eye" for `eye_color`."""
    words = re.sub(r"[_-]", " ", field).lower()
    return re.sub(r"(?<=\w) ?colou?r\Z", "", words)


@cache
def _patterns(field: str) -> list[re.Pattern[str]]:
    """Return a regex for each way in which English gives somebody a trait such as `eye_color`.

    Each has the group `words` for the description ("blue"), and `owner` for a masked name or
    `pronoun` for "her" or "his". The group `between` parts a possessive from its trait.
    """
    noun = noun_of(field)
    noun_pattern = re.escape(noun).replace(r"\ ", r"\s+")
    # `eye_color` gives the noun "eye", which prose may put in the plural.
    if noun != field:
        noun_pattern += "s?"
    singular = re.escape(re.sub("e?s?$", "", noun))
    trait = rf"{noun_pattern}(?:\s+colou?r)?\b{_NOT_A_COMPOUND}"
    words = f"(?P<words>{_ADJECTIVES})"
    eyed_adjective = rf"(?P<words>{_WORD}(?:-{_WORD})?)[- ]{singular}ed\b"
    subject = rf"{_NAME}(?:,\s+who)?\s+"
    earlier_trait = rf"(?:(?:an?\s+)?{_ADJECTIVES}(?<=and ))?"
    forms = (
        # Ione's blue eyes
        rf"{_OWNER}(?P<between>{words}){trait}",
        # her eyes were blue
        rf"{_OWNER}(?P<between>{_ADJECTIVES})?{trait}"
        rf"(?:,?\s+(?:which\s+)?{_IS}|,{_NOT_ANOTHER_FEATURE})\s+{_PREDICATE}",
        # Ione had a sharp chin and blue eyes
        rf"{subject}(?:had|has|(?:was|is)\s+(?:an?\s+)?{_ADJECTIVES}with)\s+{earlier_trait}"
        rf"(?:the\s+)?{words}{trait}",
        # the blue eyes of Ione
        rf"\bthe\s+{words}{trait}\s+of\s+{_NAME}(?!')",
        # the blue of Ione's eyes
        rf"\bthe\s+{words}of\s+{_OWNER}{trait}",
        # blue-eyed Ione
        rf"\b{eyed_adjective},?\s+(?:{_WORD}\s+)?{_NAME}(?!')",
        # Ione was blue-eyed
        rf"{_NAME}(?:,|\s+(?:was|is))\s+(?:an?\s+)?(?:{_ADJECTIVES})??{eyed_adjective}"
        r"(?=\s*[^\w\s]|\s+(?:and|girl|boy|woman|man|child)\b)",
    )
    return [re.compile(form, re.IGNORECASE) for form in forms]


def attributions(
    text: str, field: str, people: Mapping[int, Person], note_subject: Person | None
) -> Iterator[Attribution]:
    """Yield each place where `text` gives a known person a trait, such as the field `eye_color`.

    Names in `text` are masked by runs of `PERSON`, and `people` maps each run's offset to who that
    is. `note_subject` is the person whose own note the text is in, if there is one.
    """
    yield from _inline_fields(text, field, people, note_subject)
    for sentence_start, match in _trait_phrases(text, field):
        if _is_imagined_or_denied(text, sentence_start, match):
            continue
        if not only_describe(match.groupdict().get("between") or ""):
            continue
        if match["owner"]:
            person = people.get(match.start("owner"))
        else:
            person = _antecedent(text, sentence_start, match, people, note_subject)
        if person and person.note:
            yield Attribution(person.note, match["words"], match.start("words"))


def _trait_phrases(text: str, field: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each match of a phrase such as "her blue eyes", with its sentence's offset first.

    `field` is the trait, such as `eye_color`. Questions assert nothing, so they are skipped.
    """
    # A cheap test before the patterns: "eye" is in both "eyes" and "blue-eyed".
    noun_stem = noun_of(field)[:3]
    for sentence in re.finditer(_SENTENCE, text):
        is_question = "?" in sentence[0][-3:]
        if is_question or noun_stem not in sentence[0].lower():
            continue
        for pattern in _patterns(field):
            for match in pattern.finditer(text, *sentence.span()):
                yield sentence.start(), match


def _is_imagined_or_denied(text: str, sentence_start: int, match: re.Match[str]) -> bool:
    """Say whether an "if" earlier in the sentence, or a "not" in the clause, voids the phrase."""
    if re.search(_IMAGINED, text[sentence_start : match.end()]):
        return True
    clause_opening = re.split(_CLAUSE_BREAK, text[sentence_start : match.start()])[-1]
    return bool(re.search(_DENIED, clause_opening + match[0]))


def _inline_fields(
    text: str, field: str, people: Mapping[int, Person], note_subject: Person | None
) -> Iterator[Attribution]:
    """Yield an attribution for each Dataview inline field in `text`, such as `eye_color:: blue`.

    It belongs to the only person named before it on its line (`people` has them by offset), or,
    if nobody is, to `note_subject`, whose note this is. With several names it is skipped.
    """
    pattern = rf"(?im)(?:^|[\[(])\s*{re.escape(field)}::[ \t]*([^\])\n]*[^\])\s])"
    for match in re.finditer(pattern, text):
        line_start = text.rfind("\n", 0, match.start()) + 1
        notes = {person.note for at, person in people.items() if line_start <= at < match.start()}
        if not notes and note_subject:
            notes = {note_subject.note}
        if len(notes) != 1:
            continue
        if note := notes.pop():
            yield Attribution(note, match[1], match.start(1), is_field=True)


def _antecedent(
    text: str,
    start: int,
    match: re.Match[str],
    people: Mapping[int, Person],
    note_subject: Person | None,
) -> Person | None:
    """Return whose trait a phrase such as "her blue eyes", `match`, gives, or None if in doubt.

    That is the only person named in the sentence at `start`, who must also be its subject. If it
    names nobody, it is `note_subject`, whose note this is. Each name in `text` is masked by a run
    of the character `PERSON`, and `people` says by offset who it was.
    """
    pronoun_start = match.start("pronoun")
    pronoun = match["pronoun"].lower()
    sentence_end = match.endpos
    is_in_speech = text.count('"', 0, pronoun_start) % 2 == 1
    if is_in_speech:
        return None
    # Whoever is named in speech is not on the scene, so speech is blanked with its names.
    narration = re.sub(_SPEECH, lambda speech: '"' * len(speech[0]), text)
    name_starts = [at for at in people if start <= at < sentence_end and narration[at] == PERSON]
    persons = {people[at] for at in name_starts}
    if len(persons) > 1:
        return None
    if _may_mean_another(pronoun, narration[start:pronoun_start], narration[start:sentence_end]):
        return None
    if name_starts and not _is_subject(narration, start, min(name_starts), match):
        return None
    person = persons.pop() if persons else note_subject
    # The pronoun must suit the person, unless their note does not say which they take.
    if person and person.pronoun in ("", pronoun):
        return person
    return None


def _may_mean_another(pronoun: str, before: str, sentence: str) -> bool:
    """Say whether the "her" or "his" of "her blue eyes" may mean somebody besides the subject.

    `before` is the part of the sentence that precedes the pronoun.
    """
    other_sex = r"(?i)\b(?:he|his)\b" if pronoun == "her" else r"(?i)\b(?:she|her)\b"
    if re.search(_OTHER_PEOPLE, before) or re.search(other_sex, sentence):
        return True
    if re.search(_UNKNOWN_NAME, sentence):
        return True
    # In mid-sentence, only punctuation or a listed word shows that the trait is the subject's own:
    # "Ione closed her eyes" are hers, but "Ione met her eyes" are another's.
    opens_sentence = not before.strip('" ')
    return not opens_sentence and not re.search(_BEFORE_OWN_TRAIT, before)


def _is_subject(narration: str, sentence_start: int, name_start: int, match: re.Match[str]) -> bool:
    """Say whether the name at `name_start` is the subject, and so owns the trait in `match`.

    `match` is a phrase such as "her blue eyes" in a story, whose trait is to be checked against
    that person's note. The name must open a clause and not be possessive: "Ione closed her blue
    eyes" passes, "Ione's aunt closed ..." does not. Names in `narration` are masked by `PERSON`.
    """
    if not re.search(_OPENS_CLAUSE, narration[sentence_start:name_start]):
        return False
    is_possessive = re.match(f"{PERSON}+'", narration[name_start:])
    if is_possessive:
        return False
    if name_start < match.start("pronoun"):
        return True
    # In "Her blue eyes shining, Ione ran", the subject comes second.
    return bool(re.fullmatch(_END_OF_OPENING_PHRASE, narration[match.end() : name_start]))
