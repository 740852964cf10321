"""A validated configuration. Every path in it is relative to the repository's top."""

from collections.abc import Mapping
from typing import NamedTuple

from mnemo.core.model import catalog
from mnemo.core.model.findings import Place, Severity

CONFIG_NAMES = ("mnemosyne.toml", ".mnemosyne/config.toml")
DEFAULT_STORE = "docs/.atomic/workspace.atomic.json"
DEFAULT_PAGE = "docs/GENERATED.md"
DEFAULT_PREFIX = "Round "
DEFAULT_PRESET = "obsidian"
GENERATORS = (
    "docusaurus",
    "hugo",
    "jekyll",
    "mdbook",
    "mintlify",
    "mkdocs",
    "sphinx",
    "starlight",
    "vitepress",
)
# Any other generator; and none, for a folder that is only read on GitHub.
GENERIC, NO_SITE = "generic", "github"
MEGABYTE = 1_000_000


class Limit(NamedTuple):
    setting: str
    size: int


class CodeRefs(NamedTuple):
    paths: tuple[str, ...]
    comment_only: bool = True


class Decisions(NamedTuple):
    paths: tuple[str, ...]
    prefix: str = "ADR"
    freeze: bool = False


class MentionPaths(NamedTuple):
    # None for the docs, the agents' instructions and the source code.
    paths: tuple[str, ...] | None = None
    history: tuple[str, ...] = ()


class SeriesRow(NamedTuple):
    prefix: str
    paths: tuple[str, ...]
    # Numbering restarts in each folder.
    by_folder: bool = False


class Style(NamedTuple):
    locale: str = "en"
    paragraph: int = 1000
    sentence: int = 300
    section: int = 5000
    # Each variant, and the term to use instead.
    glossary: tuple[tuple[str, str], ...] = ()


class NoteType(NamedTuple):
    name: str
    # Other values of `type` that it applies to.
    other_names: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    # It also applies to a note of no known type that has all of these fields.
    marks: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    enums: tuple[tuple[str, tuple[str, ...]], ...] = ()
    dates: tuple[str, ...] = ("created", "updated")
    lists: tuple[str, ...] = ("tags",)
    protected: bool = False
    # Fields that prose must not contradict.
    facts: tuple[str, ...] = ()
    # Fields that name a note, each with that note's type.
    links: tuple[tuple[str, str], ...] = ()
    # Rows of fields whose values may not go down.
    order: tuple[tuple[str, ...], ...] = ()


class Vault(NamedTuple):
    """A preset with the user's keys laid over it. The patterns are relative to `root`."""

    root: str
    preset: str
    types: tuple[NoteType, ...]
    raw: tuple[str, ...]
    forbidden: tuple[str, ...]
    templates: tuple[str, ...]
    entry_points: tuple[str, ...]
    logs: tuple[str, ...]
    log_titles: tuple[str, ...]
    protect_raw: bool
    max_deletions: int
    stale_days: int
    subfolder: str
    link_prefix: bool
    # The rest is the preset's alone; `obsidian.toml` explains it.
    package: str
    title: str
    default_subfolder: str
    links_by_path: bool
    records: tuple[tuple[str, str], ...]
    note_fields: tuple[str, ...] = ()
    freeze_raw: bool = False


class SiteRow(NamedTuple):
    """A `[[sites]]` row. What it leaves out is taken from the generator's own settings."""

    kind: str
    pages: str
    static: tuple[str, ...] | None = None
    base: str | None = None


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
    sites: tuple[SiteRow, ...] = ()
    mentions: MentionPaths | None = None
    series: tuple[SeriesRow, ...] = ()
    style: Style | None = None
    vault: Vault | None = None
    file_limit: Limit = Limit("file_mb", 20 * MEGABYTE)
    store_limit: Limit = Limit("store_mb", 200 * MEGABYTE)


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
    digests_are_explicit: bool = False
    # False for settings that are not the tree's own, whose paths and rows it need not bear out.
    is_own: bool = False
    written_code_paths: tuple[str, ...] = ()
    rules: Mapping[str, Severity] = {}
    groups: Mapping[str, Severity] = {}
    preset_rules: Mapping[str, Severity] = {}
    orphans: tuple[CarriedOrphan, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    notices: tuple[str, ...] = ()

    def differs_from(self, other: "Config") -> bool:
        return (self.inputs, self.path) != (other.inputs, other.path)

    def severity(self, rule_id: str) -> Severity:
        if rule_id in self.rules:
            return self.rules[rule_id]
        rule = catalog.rule(rule_id)
        return self.groups.get(rule.group) or self.preset_rules.get(rule_id, rule.severity)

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
