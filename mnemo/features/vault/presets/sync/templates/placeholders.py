"""Finding a template's placeholders, and what each stands for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import shorten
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
_STRING = re.compile(r"""(["'])([^"'\\]*)\1""")
_TEMPLATER_DATE = re.compile(
    rf"tp\.(?:date\.now|file\.creation_date|file\.last_modified_date)\((?:{_STRING.pattern})?\)"
)
_DEFAULT_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:mm"}
_MAX_QUOTED = 60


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
    return Filling(names.one_line(text), [line] if line else [], link=link)


def quoted(text: str) -> str:
    """Return a piece of a template as a remark shows it."""
    return f"“{shorten(names.one_line(redacted(text)), _MAX_QUOTED)}”"


class Placeholder(NamedTuple):
    # A slug.
    name: str
    # None if the sync does not know what it stands for.
    filling: Filling | None
    # As the template has it, or "" for Templater's, which Obsidian would run.
    written: str


class Marked:
    """A template's text, with a `MARK` for each placeholder."""

    def __init__(self, template: str, fillings: Mapping[str, Filling], time: str) -> None:
        """Mark the placeholders. `fillings` are by slug, and `time` is for the dates."""
        self._known = fillings
        self._time = time
        self._placeholders: list[Placeholder] = []
        # For the user, what the note does not keep of the template: `left out “- None”`.
        self.changes: list[str] = []
        self.text = _VARIABLE.sub(self._mark_variable, MARK.sub("", template) + "\n").lstrip("\n")
        if "<%" in self.text or "{{" in self.text:
            raise MnemoError("a placeholder is not closed")

    def placeholder(self, mark: re.Match[str]) -> Placeholder:
        return self._placeholders[int(mark[1])]

    def filling(self, mark: re.Match[str]) -> Filling:
        """Return what a mark stands for. If that is not known, record so and return nothing."""
        filling = self.placeholder(mark).filling
        if filling is None:
            self.record("left out", mark[0])
        return filling or Filling()

    def record(self, verb: str, text: str) -> None:
        """Record what was done to a piece of the template, which may hold marks."""
        written = MARK.sub(lambda mark: self.placeholder(mark).written or "<% … %>", text)
        self.changes.append(f"{verb} {quoted(written)}")

    def _mark(self, name: str, filling: Filling | None, written: str = "") -> str:
        self._placeholders.append(Placeholder(name, filling, written))
        return f"\ufdd0{len(self._placeholders) - 1}\ufdd1"

    def _mark_date(self, date_format: str, written: str = "") -> str:
        date = formatted(self._time, date_format)
        return self._mark("date", words(date) if date else None, written)

    def _mark_variable(self, match: re.Match[str]) -> str:
        if match["variable"] is None:
            return self._mark_script(match["script"].strip(), is_code=bool(match["is_code"]))
        name, _, date_format = match["variable"].strip().partition(":")
        if name.startswith(("#", "/")):
            raise MnemoError("it has conditions or loops")
        if default_format := _DEFAULT_FORMATS.get(name.lower()):
            return self._mark_date(date_format.strip() or default_format, match[0])
        key = slug(match["variable"])
        return self._mark(key, self._known.get(key), match[0])

    def _mark_script(self, script: str, *, is_code: bool) -> str:
        """Mark one of Templater's commands. Only its commonest are known, and none is run."""
        if is_code:
            # The text up to the closing brace may be meant for other notes only.
            if script.count("{") != script.count("}"):
                raise MnemoError("it has conditions or loops")
            self.record("left out", "<%* … %>")
            return ""
        # Front matter often opens with `<% "---" %>`.
        if string := _STRING.fullmatch(script):
            return string[2]
        if date := _TEMPLATER_DATE.fullmatch(script):
            return self._mark_date(date[2] or _DEFAULT_FORMATS["date"])
        if script.startswith("tp.file.cursor("):
            return ""
        if script == "tp.file.title":
            return self._mark("title", self._known.get("title"))
        return self._mark("", None)
