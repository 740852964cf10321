"""Finding how a project writes the entries of its changelogs."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from mnemo.core.model.facts import LedgerOptions
from mnemo.features.ledger.settings import Ledgers
from mnemo.formats import blocks_by_suffix
from mnemo.formats.markdown.blocks import HEADING, Block
from mnemo.prose.ledger import is_changelog_title, read_ledger

DEFAULT_PREFIX = Ledgers.entry_prefix.default

_TITLES = ("Changelog", "Change log", "Change history", "Revision history", "Decision log")
# A line that may be one of those titles. A doc with no such line need not be parsed.
_TITLE_LINE = re.compile(
    rb"(?im)^.{0,12}(?:change ?log|(?:change|revision) history|decision log)\W*$"
)
# `Step ` in `Step 12: dye`, or `R-` in `R-12`. A version, as in `Release 1.2`, is no id.
_ID_PREFIX = re.compile(r"[A-Z][A-Za-z]*[ -](?=[0-9]+(?![0-9]|\.[0-9]))")
_MAX_PREFIXES_TRIED = 3
# `March 12` is a date, and no id.
_MONTH = re.compile(r"Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec")


class LedgerStyle(NamedTuple):
    # The titles under which entries stand.
    titles: list[str]
    # What comes before the number in the ids of most entries.
    prefix: str


def find_ledger_style(docs: Mapping[str, bytes]) -> LedgerStyle:
    """Find how changelogs are titled and numbered, by trying each likely title and prefix."""
    titles = []
    id_counts = Counter[str]()
    for path, text in docs.items():
        if not _TITLE_LINE.search(text):
            continue
        blocks = blocks_by_suffix(path, text)
        prefixes = _likely_prefixes(blocks)
        for title in _changelog_titles(blocks):
            for prefix in prefixes:
                entries = read_ledger(text, blocks, LedgerOptions((title,), prefix)).entries
                id_counts[prefix] += _count_ids(prefix, [entry.id for entry in entries])
                if entries and title not in titles:
                    titles.append(title)
    return LedgerStyle(titles, _best_prefix(id_counts))


def _changelog_titles(blocks: list[Block]) -> list[str]:
    """Give those of the usual titles of a changelog that a doc has as a heading."""
    headings = [block.text for block in blocks if block.kind == HEADING]
    titles = []
    for title in _TITLES:
        if any(is_changelog_title(heading, [title]) for heading in headings):
            titles.append(title)
    return titles


def _likely_prefixes(blocks: list[Block]) -> list[str]:
    """Give the default prefix of ids, and then those that open most headings and list items."""
    counts = Counter[str]()
    for block in blocks:
        if not block.opens_item and block.kind != HEADING:
            continue
        if match := _ID_PREFIX.match(block.text):
            counts[match[0]] += 1
    prefixes = [DEFAULT_PREFIX]
    for prefix, _ in counts.most_common(_MAX_PREFIXES_TRIED):
        if prefix != DEFAULT_PREFIX:
            prefixes.append(prefix)
    return prefixes


def _count_ids(prefix: str, entry_ids: list[str]) -> int:
    """Count the distinct ids with this prefix, as evidence that the project uses it.

    A single id with a prefix other than the default may be chance, and counts as none.
    """
    count = len({entry_id for entry_id in entry_ids if entry_id.startswith(prefix)})
    if count == 1 and prefix != DEFAULT_PREFIX:
        return 0
    return count


def _best_prefix(id_counts: Counter[str]) -> str:
    """Choose the word that numbers a project's changelog entries, such as `Step ` for `Step 12`.

    `init` writes it as `entry_id_prefix`. It is the one that most ids have, or the default if there
    are no ids. A month gives the default too, since `May 12` is a date that only looks like an id.
    """
    if not id_counts.total():
        return DEFAULT_PREFIX
    best = max(id_counts, key=lambda prefix: id_counts[prefix])
    if _MONTH.match(best):
        return DEFAULT_PREFIX
    return best
