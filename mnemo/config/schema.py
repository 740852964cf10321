"""A validated configuration. Every path in it is relative to the repository's top."""

from collections.abc import Mapping
from typing import NamedTuple

from mnemo.model import catalog
from mnemo.model.findings import Place, Severity

CONFIG_NAMES = ("mnemosyne.toml", ".mnemosyne/config.toml")
DEFAULT_STORE = "docs/.atomic/workspace.atomic.json"
DEFAULT_PAGE = "docs/GENERATED.md"
DEFAULT_PREFIX = "Round "
MEGABYTE = 1_000_000


class CodeRefs(NamedTuple):
    paths: tuple[str, ...]
    comment_only: bool = True


class Decisions(NamedTuple):
    paths: tuple[str, ...]
    prefix: str = "ADR"
    freeze: bool = False


class Style(NamedTuple):
    locale: str = "en"
    paragraph: int = 1000
    sentence: int = 300
    section: int = 5000
    # Each variant, and the term to use instead.
    glossary: tuple[tuple[str, str], ...] = ()


class Inputs(NamedTuple):
    """The settings that decide which problems exist. Changing one rechecks every file."""

    # False when there is no configuration file: only links are checked.
    configured: bool = False
    root: str = ""
    docs: tuple[str, ...] | None = None
    default_doc: str | None = None
    exclude: tuple[str, ...] = ()
    changelog_titles: tuple[str, ...] = ("Changelog",)
    entry_prefix: str = DEFAULT_PREFIX
    external_prefixes: tuple[str, ...] = ()
    store: str = DEFAULT_STORE
    page: str = DEFAULT_PAGE
    code: CodeRefs | None = None
    digests: tuple[str, ...] = ()
    releases: tuple[str, ...] = ()
    decisions: Decisions | None = None
    slugs: str = "github"
    # The files that `slugs` applies to; GitHub renders the others.
    slug_paths: tuple[str, ...] = ("",)
    style: Style | None = None
    file_limit: int = 20 * MEGABYTE
    store_limit: int = 200 * MEGABYTE


class CarriedOrphan(NamedTuple):
    """An `orphan_ledger` row."""

    kind: str
    doc: str
    origin: str
    to: str


class Amendment(NamedTuple):
    """A `ledger_amendment` row."""

    entry: str
    reason: str
    items: tuple[str, ...]


class Config(NamedTuple):
    inputs: Inputs
    # Where the file is, or where it would be created.
    path: str
    source: bytes = b""
    prefix_is_explicit: bool = False
    written_code_paths: tuple[str, ...] = ()
    rules: Mapping[str, Severity] = {}
    groups: Mapping[str, Severity] = {}
    orphans: tuple[CarriedOrphan, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    notices: tuple[str, ...] = ()

    def severity(self, rule_id: str) -> Severity:
        if rule_id in self.rules:
            return self.rules[rule_id]
        rule = catalog.rule(rule_id)
        return self.groups.get(rule.group, rule.severity)

    def place(self, *words: str) -> Place:
        """Where the last of `words` stands, each sought after the one before, outside comments."""
        start = end = 0
        for word in words:
            needle = word.encode()
            found = self.source.find(needle, end)
            while found >= 0 and self._in_comment(found):
                found = self.source.find(needle, found + 1)
            if found >= 0:
                start, end = found, found + len(needle)
        return Place(self.path, start, end)

    def _in_comment(self, offset: int) -> bool:
        line = self.source[self.source.rfind(b"\n", 0, offset) + 1 : offset]
        return line.lstrip().startswith(b"#")
