"""What the extractors find. Offsets count UTF-8 bytes of the normalised text."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from mnemo.core.model.refs import Def, Ref
from mnemo.core.model.secrets import Secret

ACTIVE, SUPERSEDED, REMOVED = "active", "superseded", "removed"


class Scanner(NamedTuple):
    """Finds one kind of reference in a paragraph or a comment."""

    # Text that has none of these is not scanned, and often need not even be parsed.
    markers: tuple[str, ...]
    # Takes a `Passage` and the `Syntax`. Worker processes call it, so it cannot be a lambda.
    find: Callable[[Any, "Syntax"], Iterable[Ref]]
    # For a marker as common as `ADR`: a regex for what must follow it in the bytes of a doc, or
    # of a source file, for that file to be worth parsing.
    follows_in_doc: str = ""
    follows_in_code: str = ""

    def __repr__(self) -> str:
        """Describe it without a memory address, since this text is part of the cache's keys."""
        follows = (self.follows_in_doc, self.follows_in_code)
        return f"Scanner({self.markers}, {self.find.__qualname__}, {follows})"


class WordFinder(NamedTuple):
    """Finds the words under which the index lists a file, in the pass that reads all else."""

    # Takes the text and `language`.
    find: Callable[[bytes, str], tuple[str, ...]]
    language: str

    def words_in(self, utf8: bytes) -> tuple[str, ...]:
        return self.find(utf8, self.language)

    def __repr__(self) -> str:
        """Describe it without a memory address, since this text is part of the cache's keys."""
        return f"WordFinder({self.find.__qualname__}, {self.language})"


class Syntax(NamedTuple):
    """How references are written. An empty prefix turns its kind off."""

    sections: bool = False
    entry_prefix: str = ""
    decision_prefix: str = ""
    external_prefixes: tuple[str, ...] = ()
    # The prefixes of `[[series]]`.
    series: tuple[str, ...] = ()
    scanners: tuple[Scanner, ...] = ()
    # Every checked doc's sections can be cited with `§`, so `§3` is never a citation in words.
    are_signs_checked: bool = False


class LedgerOptions(NamedTuple):
    titles: tuple[str, ...] = ()
    prefix: str = ""
    lists: bool = False
    releases: bool = False
    # The whole file is one entry.
    is_frozen_whole: bool = False
    # A vault's logs: the dated entries of the whole file, or those under these titles.
    log: bool = False
    log_titles: tuple[str, ...] = ()


class DocOptions(NamedTuple):
    format: str = "markdown"
    # The site generator whose additions to Markdown are read.
    dialect: str = ""
    slugs: str = "github"
    syntax: Syntax = Syntax()
    ledger: LedgerOptions = LedgerOptions()
    outline: bool = False
    decision: bool = False
    front_matter: bool = False
    secrets: bool = False
    words: WordFinder | None = None
    # The series whose ids it may define.
    defines: tuple[str, ...] = ()
    # The fields of front matter that name notes.
    note_fields: tuple[str, ...] = ()


class SourceOptions(NamedTuple):
    # A name from `languages`, or empty to go by the file's first line.
    language: str
    syntax: Syntax
    comment_only: bool = True
    words: WordFinder | None = None


class Mark(NamedTuple):
    """A name and where it stands."""

    text: str
    start: int
    end: int


class Waiver(NamedTuple):
    """A `mnemo: ignore` comment: the rule that it waives, and the span that it covers."""

    rule: str
    start: int
    end: int


class Binding(NamedTuple):
    """A file, or a symbol in it, that a section lists as its implementation."""

    file: str
    symbol: str = ""
    start: int = 0
    end: int = 0


class Status(NamedTuple):
    state: str = ACTIVE
    # The leading phrase as written, in lower case.
    phrase: str = ""
    # Decision numbers or `§` ids.
    successors: tuple[str, ...] = ()
    # The destinations of links that name successors.
    links: tuple[str, ...] = ()
    start: int = 0
    end: int = 0
    # The numbers of the decisions that this one says it replaces whole, and where it says so.
    supersedes: tuple[Mark, ...] = ()


class Record(NamedTuple):
    """What a decision's file says besides its status."""

    # The numbers that its title and its front matter give it.
    numbers: tuple[Mark, ...] = ()
    # It has more than headings, a status and placeholders.
    has_text: bool = True
    # It records no decision, and may not even have a word.
    is_stub: bool = False
    is_blank: bool = False


class Section(NamedTuple):
    id: str
    number: str
    title: str
    # 1 to 6, or 0 for a paragraph that opens with a bold number.
    level: int
    parent: int
    start: int
    end: int
    # Whether the number is meant as an id, unlike that of `## 3 ways to fire` or a log heading.
    claims_number: bool = False
    status: Status | None = None
    bindings: tuple[Binding, ...] | None = None


class Field(NamedTuple):
    """A front matter key. Scalars keep the spelling they have in the file."""

    key: str
    # "scalar", "list", "map" or "null".
    shape: str
    values: tuple[str, ...]
    start: int
    end: int


class FrontMatter(NamedTuple):
    fields: tuple[Field, ...] = ()
    error: Mark | None = None
    end: int = 0

    def field(self, key: str) -> Field | None:
        for field in self.fields:
            if field.key == key:
                return field
        return None

    def text(self, key: str) -> str:
        """Return a key's scalar value, or "" if the key is absent or has another shape."""
        field = self.field(key)
        return field.values[0].strip() if field and field.shape == "scalar" else ""

    def values(self, key: str) -> tuple[str, ...]:
        field = self.field(key)
        return field.values if field else ()


class NoteHeading(NamedTuple):
    level: int
    # As written, with its markup.
    text: str
    start: int
    end: int


class NoteFacts(NamedTuple):
    headings: tuple[NoteHeading, ...] = ()
    block_ids: tuple[str, ...] = ()
    # The callouts that are still open.
    contradictions: tuple[Mark, ...] = ()
    tags: tuple[str, ...] = ()
    words: int = 0
    is_transcript: bool = False


class Claim(NamedTuple):
    """A short statement. Its terms are its telling words, stemmed, less any negation."""

    terms: str
    negated: bool
    start: int
    end: int


class Claims(NamedTuple):
    claims: tuple[Claim, ...] = ()


class Heading(NamedTuple):
    # 0 for one written in HTML, which has an anchor but starts no section.
    level: int
    text: str
    start: int
    end: int
    # Empty unless its format makes anchors itself, whatever the site.
    anchors: tuple[str, ...] = ()


class Outline(NamedTuple):
    """What a doc format's reader finds in one pass."""

    headings: list[Heading]
    # Links into the repository. One made with `[text][label]` has the place of its use.
    links: list[Ref]
    ids: list[str]
    undefined_labels: list[Mark]
    # The comments and raw HTML, where mnemo's own directives can stand.
    html: list[tuple[int, int]]
    # The names that other pages of a Sphinx site can cite.
    labels: list[str]
    # How the anchors start that a build will add. An empty one stands for any.
    generated: list[str]
    # The fenced blocks of code.
    fences: list[tuple[int, int]]
    note: NoteFacts | None = None


class Headings(NamedTuple):
    defs: tuple[Def, ...] = ()


class Refs(NamedTuple):
    refs: tuple[Ref, ...] = ()


class Member(NamedTuple):
    """A heading, list item or table row that opens with the id of a series."""

    id: str
    # "heading", "item" or "row".
    form: str
    start: int
    end: int
    # Where its text ends, and what it shares with its siblings: a level, a list or a table.
    until: int
    group: int
    status: Status | None = None


class Unprotected(NamedTuple):
    """Text that looks like a ledger or an entry, but is not frozen."""

    # "changelog", "entry", "release" or "log".
    kind: str
    title: str
    start: int
    end: int


class Doc(NamedTuple):
    anchors: tuple[str, ...] = ()
    undefined_labels: tuple[Mark, ...] = ()
    labels: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    refs: tuple[Ref, ...] = ()
    # The entries that have a citable id.
    entries: tuple[Mark, ...] = ()
    # Where those of them start that are rows or paragraphs.
    brief_entries: tuple[int, ...] = ()
    # The headings for unreleased changes that have a sibling with the same words.
    repeated_unreleased: tuple[Mark, ...] = ()
    has_entries: bool = False
    has_frozen_text: bool = False
    # What looks like a ledger or an entry and is not frozen.
    unprotected: tuple[Unprotected, ...] = ()
    status: Status | None = None
    front_matter: FrontMatter | None = None
    waivers: tuple[Waiver, ...] = ()
    binary: bool = False
    # The opening of each block that is never closed, and so hides the text after it.
    unclosed: tuple[Mark, ...] = ()
    # A marker line of each conflict that a merge has left.
    conflicts: tuple[Mark, ...] = ()
    # Each is named by its kind and a fingerprint.
    secrets: tuple[Secret, ...] = ()
    note: NoteFacts | None = None
    mentioned: tuple[str, ...] = ()
    members: tuple[Member, ...] = ()
    record: Record | None = None

    @property
    def is_empty_note(self) -> bool:
        """Whether this is a vault's note with neither words nor front matter."""
        return self.note is not None and not self.note.words and not self.front_matter


class Source(NamedTuple):
    refs: tuple[Ref, ...] = ()
    # Numbers such as the `0082` in "ADR 0040, replaced by 0082", which may mean a decision.
    numbers: tuple[Ref, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    # The file has a grammar in the `languages` extra, which is not installed.
    lacks_grammar: bool = False
    mentioned: tuple[str, ...] = ()


class Entry(NamedTuple):
    """A frozen record or list."""

    # "numbered", "dated", "record", "release", "decision" or "list".
    kind: str
    id: str
    start: int
    end: int
    items: tuple[str, ...]
    # Where each item starts. A store record has its key instead.
    offsets: tuple[int, ...] = ()
    # That key, or the package that a release's heading names.
    key: str = ""
    # How many of the last items follow a closing rule, and so may be the file's footer.
    footer_length: int = 0
    # Where its last block ends.
    until: int = 0
    # In step with `items`, if any has a wikilink: each with its brackets.
    linked: tuple[str, ...] = ()
    # For a record of a JSON file, the keys that lead to it. Its items then read `field: text`.
    pointer: tuple[str, ...] = ()
    # It only sums up, as a table's row or a paragraph may beside the full entry with its id.
    is_brief: bool = False
    # A hash of its source and of where its links lead. If that stays, nothing has happened to it.
    fingerprint: str = ""
    # For a row, its table's header. For a release, the heading above it, such as its package's.
    under: str = ""


class Ledger(NamedTuple):
    entries: tuple[Entry, ...] = ()
