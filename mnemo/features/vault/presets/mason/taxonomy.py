"""The vault's own words for its tags, from the table in `_meta/taxonomy.md`."""

import re

from mnemo.features.vault.presets.mason.wiki import TAXONOMY
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.plan import Plan

_HEADER = re.compile(r"(?i)\| *tag *\| *canonical[^|]*\| *alias[^|]*\|")
# A tag and its aliases as a list's item: `- database: sql, dbs` or `- database (aliases: sql)`.
_ITEM = re.compile(r"[-*] (?P<tag>[^:(]+)[:(] *(?i:aliases:?)?(?P<aliases>.*)")


class Taxonomy:
    """Translates a tag to the vault's own word for it.

    A row is `| Tag | Canonical | Aliases |`; an item may also be `- tag: alias, alias`.
    """

    def __init__(self, plan: Plan) -> None:
        """Read the vault's preferred tags and their aliases from `_meta/taxonomy.md`, if any."""
        self._plan = plan
        self._path = plan.layout.path(TAXONOMY)
        self._canonical: dict[str, str] = {}
        self._new_tags: list[str] = []
        # The line after the last table's last row, or None if there is no table.
        self._table_end: int | None = None
        self._note = plan.open(self._path)
        if self._note:
            self._read(self._note.lines)

    def _read(self, lines: list[str]) -> None:
        """Learn the tags in the page's tables and list items, and where its last table ends."""
        for number, line in enumerate(lines):
            if _HEADER.match(line):
                self._table_end = number + 1
            elif line.startswith("|") and number == self._table_end:
                self._table_end = number + 1
                self._read_row(line)
            elif item := _ITEM.match(line):
                self._define(item["tag"], item["aliases"].split(","))

    def _read_row(self, row: str) -> None:
        """Learn a row `| tag | canonical | alias, alias |`, whose last cells may be missing."""
        cells = [*row.split("|")[1:], "", ""]
        tag, canonical, aliases = cells[:3]
        if not slug(canonical):
            canonical = tag
        self._define(canonical, [tag, *aliases.split(",")])

    def _define(self, canonical: str, aliases: list[str]) -> None:
        """Make a tag the canonical form of itself and of its aliases."""
        canonical = slug(canonical)
        for alias in map(slug, aliases):
            if alias:
                self._canonical[alias] = canonical
        self._canonical[canonical] = canonical

    def canonical(self, tag: str) -> str:
        """Return the vault's word for a tag, or the tag's own slug if it has none."""
        return self._canonical.get(slug(tag), slug(tag))

    def use(self, tag: str) -> str:
        """Return the vault's word for a tag. An unknown tag is remembered, for `save` to add."""
        name = slug(tag)
        if name not in self._canonical and name not in self._new_tags:
            self._new_tags.append(name)
        return self.canonical(tag)

    def save(self) -> None:
        """Add a row for each new tag to the table, if there is a table."""
        if self._note and self._table_end is not None:
            rows = [f"| {tag} | {tag} | |" for tag in self._new_tags]
            self._note.splice(self._table_end, self._table_end, rows)
            self._plan.save(self._path, self._note, self._plan.today)
