"""Finding a template's placeholders, and what each stands for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.presets.sync import names
from mnemo.features.vault.presets.sync.templates.dates import formatted
from mnemo.features.vault.upkeep.naming import slug

# A placeholder is first replaced by its number between two noncharacters. YAML and Markdown take
# that for a plain word, so the template can be parsed before any value is put in.
MARK = re.compile("\ufdd0([0-9]+)\ufdd1")
CODE_BLOCK = r"(?m:^[ \t>]*(?P<fence>```+|~~~+).*\n(?:.*\n)*?[ \t>]*(?P=fence).*\n)"
CODE_SPAN = r"`[^`\n]+`"

# `{{date:YYYY}}`, or Templater's `<% expression %>` and `<%* code %>`. Its `-` and `_` swallow
# the white space beside it.
_VARIABLE = re.compile(
    r"\{\{(?P<variable>[^{}\n]*)\}\}"
    r"|<%[-_]?(?P<is_code>\*)?[=+~]?(?P<script>(?s:.*?))(?:-%>\n?|_%>\s*|%>)"
)
# What a person is to write over, in other forms than `<one paragraph>`.
_TO_WRITE_OVER = (
    # `{short title}` or `${name}`, but not LaTeX's `x_{n}`, nor YAML's `{key: value}`.
    r"(?<![\w\\^}])\$?\{(?!\w+: )[^\W\d][^{}\n]*\}",
    # `[Describe it]`, alone on its line.
    r"(?m:(?:^|(?<=^- )|(?<=^- \[ \] ))\[[^\W\d][^\[\]\n]+\]$)",
    # `[FEATURE NAME]`, but no link.
    r"(?<![\[\]])\[[A-Z][A-Z_ ]{3,}\](?![(\[:])",
)
_INSTRUCTION = re.compile(
    rf"{CODE_BLOCK}|{CODE_SPAN}|(?<!\]\()<(?P<tag>[^\W\d][\w-]*+)[^<>=@\n]*>"
    rf"|(?P<bracketed>{'|'.join(_TO_WRITE_OVER)})"
)
_TAGS_WITH_NO_END = ("br", "hr", "http", "https")
_STRING = re.compile(r"""(["'])([^"'\\]*)\1""")
_TEMPLATER_DATE = re.compile(
    rf"tp\.(?:date\.now|file\.creation_date|file\.last_modified_date)\((?:{_STRING.pattern})?\)"
)
_DEFAULT_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:mm"}


class Filling(NamedTuple):
    """What takes a placeholder's place."""

    # For front matter.
    text: str = ""
    # For the body: paragraphs, or the items of a list.
    blocks: Sequence[str] = ()
    # For front matter, if it is a list.
    items: Sequence[str] = ()
    # For a placeholder that is all of a wikilink.
    link: str = ""


def words(text: str, link: str = "") -> Filling:
    """Return the filling for a short text, such as a title."""
    line = names.in_markdown(text)
    return Filling(text, [line] if line else [], link=link)


class Marked:
    """A template's text, with a `MARK` for each placeholder."""

    def __init__(self, template: str, fillings: Mapping[str, Filling], time: str) -> None:
        """Mark the placeholders. `fillings` are by slug, and `time` is for the dates."""
        self._known = fillings
        self._time = time
        self._names: list[str] = []
        self._fillings: list[Filling] = []
        text = _VARIABLE.sub(self._mark_variable, MARK.sub("", template) + "\n")
        if "<%" in text or "{{" in text:
            raise MnemoError("a placeholder is not closed")
        self.text = _INSTRUCTION.sub(self._mark_instruction, text).lstrip("\n")

    def filling(self, mark: re.Match[str]) -> Filling:
        """Return what a mark stands for, which is empty if that is not known."""
        return self._fillings[int(mark[1])]

    def name(self, mark: re.Match[str]) -> str:
        return self._names[int(mark[1])]

    def _mark(self, name: str, filling: Filling | None = None) -> str:
        self._names.append(slug(name))
        self._fillings.append(filling or self._known.get(slug(name), Filling()))
        return f"\ufdd0{len(self._names) - 1}\ufdd1"

    def _mark_date(self, date_format: str) -> str:
        return self._mark("date", words(formatted(self._time, date_format)))

    def _mark_variable(self, match: re.Match[str]) -> str:
        if match["variable"] is None:
            return self._mark_script(match["script"].strip(), is_code=bool(match["is_code"]))
        name, _, date_format = match["variable"].strip().partition(":")
        if name.startswith(("#", "/")):
            raise MnemoError("it has conditions or loops")
        if default_format := _DEFAULT_FORMATS.get(name.lower()):
            return self._mark_date(date_format.strip() or default_format)
        return self._mark(match["variable"])

    def _mark_script(self, script: str, *, is_code: bool) -> str:
        """Mark one of Templater's commands. Only its commonest are known, and none is run."""
        if is_code:
            # The text up to the closing brace may be meant for other notes only.
            if script.count("{") != script.count("}"):
                raise MnemoError("it has conditions or loops")
            return ""
        # Front matter often opens with `<% "---" %>`.
        if string := _STRING.fullmatch(script):
            return string[2]
        if date := _TEMPLATER_DATE.fullmatch(script):
            return self._mark_date(date[2] or _DEFAULT_FORMATS["date"])
        if script.startswith("tp.file.cursor("):
            return ""
        return self._mark("title" if script == "tp.file.title" else "")

    def _mark_instruction(self, match: re.Match[str]) -> str:
        """Mark words to be written over, and leave code and HTML as they are.

        They are never filled, since `<name>` may ask for anybody's.
        """
        tag = match["tag"]
        is_html = tag in _TAGS_WITH_NO_END or f"</{tag}>" in match.string
        if match["bracketed"] or (tag and not is_html):
            return self._mark("")
        return match[0]
