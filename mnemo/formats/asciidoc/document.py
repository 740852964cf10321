"""A whole document: the ids and the attributes of a file and of all that it includes."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

from mnemo.formats.asciidoc import steps
from mnemo.formats.asciidoc.attributes import BUILT_IN, NOT_SET, REFERENCE, Values, expanded, merged
from mnemo.formats.asciidoc.facts import Step
from mnemo.formats.asciidoc.section_ids import ON_GITHUB, IdStyle, SectionIds, id_words, shown_words

# Asciidoctor's own limit.
_MAX_DEPTH = 64
# Files that each include the next one twice would take for ever.
_MAX_REPEATED_STEPS = 100_000
# What builds commonly set, where the document leaves `idprefix` or `idseparator` to them.
_USUAL_PREFIXES = ("_", "")
_USUAL_SEPARATORS = ("_", "-")

# Takes a file and the address of an include in it. Gives the included file and its steps.
Opener = Callable[[str, str], tuple[str, Sequence[Step]] | None]


class Home(NamedTuple):
    """Where an id is defined."""

    file: str
    # Its index among the file's headings, or -1 if it is no heading's.
    heading: int = -1


class Document:
    """Follows the steps of a file and of its includes, as Asciidoctor reads them from the top."""

    def __init__(self, root: str, given: Mapping[str, str], open_include: Opener) -> None:
        """`given` are the attributes that the build is known to set."""
        self.root = root
        self.files: set[str] = set()
        self.ids: dict[str, Home] = {}
        self.ids_by_home: defaultdict[Home, list[str]] = defaultdict(list)
        self.id_by_reftext: dict[str, str] = {}
        # It has an include that could not be read.
        self.is_incomplete = False
        self._open_include = open_include
        self._values: dict[str, Values] = {}
        for name, value in {**BUILT_IN, "sectids": "", **given}.items():
            self._values[name] = expanded(value, self._values_of)
        # By file and attribute, the values that references there have met.
        self._used: dict[tuple[str, str], Values] = {}
        self._section_ids = SectionIds(self.ids)
        self._in_other_styles: defaultdict[IdStyle, SectionIds] = defaultdict(SectionIds)
        # The letters before and after the unknown part of each id that has one.
        self._partly_known: set[tuple[str, str]] = set()
        self._reading: list[str] = []
        self._repeated_steps = 0

    def values_in(self, file: str, name: str) -> Values:
        """Return the values that an attribute has where the references of `file` use it."""
        return self._used.get((file, name), NOT_SET)

    def find(self, name: str) -> str | None:
        """Return the id that a cross reference names, as such or by the words of its target."""
        if name in self.ids:
            return name
        # Asciidoctor takes a single word in lower case for an id.
        if " " in name or name != name.lower():
            return self.id_by_reftext.get(_comparable(name))
        return None

    def has_in_another_style(self, name: str) -> bool:
        """Tell whether a heading has this id under another `idprefix` or `idseparator`."""
        return any(name in ids.made for ids in self._in_other_styles.values())

    def why_it_may_have(self, name: str) -> str:
        """Return why a build may give the document an id that `find` misses, or ""."""
        if self.is_incomplete:
            return "an include that cannot be read may define it"
        letters = _letters(name)
        for start, end in self._partly_known:
            if letters.startswith(start) and letters.endswith(end):
                return "an id that holds an attribute or a macro may turn out to be it"
        return ""

    def read(self, file: str, its_steps: Sequence[Step], is_conditional: bool = False) -> None:
        """Add the steps of a file. `is_conditional` says that an `ifdef` may leave it out."""
        if file in self.files:
            self._repeated_steps += len(its_steps)
        self.files.add(file)
        self._reading.append(file)
        headings = count()
        for step in its_steps:
            may_be_skipped = is_conditional or step.is_conditional
            if step.action == steps.SECTION:
                self._add_section(step, Home(file, next(headings)))
            elif step.action == steps.ANCHOR:
                self._add_ids(self._spellings(step.name), step.reftext, Home(file))
            elif step.action == steps.USE:
                earlier = self._used.get((file, step.name), ())
                self._used[file, step.name] = merged((*earlier, *self._values_of(step.name)))
            elif step.action == steps.INCLUDE:
                self._include(file, step.text, may_be_skipped)
            else:
                self._set(step, may_be_skipped)
        self._reading.pop()

    def _values_of(self, name: str) -> Values:
        return self._values.get(name, NOT_SET)

    def _set(self, step: Step, may_be_skipped: bool) -> None:
        values = expanded(step.text, self._values_of) if step.action == steps.SET else NOT_SET
        if may_be_skipped:
            values = merged((*self._values_of(step.name), *values))
        self._values[step.name] = values

    def _include(self, file: str, written: str, may_be_skipped: bool) -> None:
        addresses = expanded(written, self._values_of)
        for address in addresses:
            opened = self._open_include(file, address) if address else None
            is_too_much = (
                len(self._reading) >= _MAX_DEPTH or self._repeated_steps > _MAX_REPEATED_STEPS
            )
            if opened is None or is_too_much:
                self.is_incomplete = True
            elif opened[0] not in self._reading:
                self.read(*opened, may_be_skipped or len(addresses) > 1)

    def _spellings(self, text: str) -> list[str]:
        """Return what an id or a title may be. One with an unknown part is noted, and kept."""
        spellings = []
        for value in expanded(text, self._values_of):
            spelling = text if value is None else value
            parts = REFERENCE.split(shown_words(spelling))
            if len(parts) > 1:
                self._partly_known.add((_letters(parts[0]), _letters(parts[-1])))
            spellings.append(spelling)
        return spellings

    def _add_ids(self, names: Sequence[str], reftext: str, home: Home) -> None:
        for name in names:
            self.ids.setdefault(name, home)
            self.ids_by_home[home].append(name)
        for words in self._spellings(reftext) if names and reftext else ():
            self.id_by_reftext.setdefault(_comparable(words), names[0])

    def _add_section(self, step: Step, home: Home) -> None:
        if step.name:
            self._add_ids(self._spellings(step.name), step.reftext, home)
            return
        if self._values_of("sectids") == NOT_SET:
            return
        names = []
        own_styles, other_styles = self._styles()
        for words in dict.fromkeys(map(id_words, self._spellings(step.text))):
            names += [self._section_ids.make(words, style) for style in own_styles]
            for style in other_styles:
                self._in_other_styles[style].make(words, style)
        self._add_ids(names, step.reftext, home)

    def _styles(self) -> tuple[list[IdStyle], set[IdStyle]]:
        """Return the styles of id that the document asks for here, and those a build may impose."""
        own, others = [], {ON_GITHUB}
        settings = product(self._values_of("idprefix"), self._values_of("idseparator"))
        for prefix, separator in settings:
            prefixes = _USUAL_PREFIXES if prefix is None else (prefix,)
            separators = _USUAL_SEPARATORS if separator is None else (separator,)
            default, *imposed = (IdStyle(*pair) for pair in product(prefixes, separators))
            if default not in own:
                own.append(default)
            others.update(imposed)
        return own, others


def _comparable(words: str) -> str:
    return " ".join(words.split())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
