"""The vault's own words for its tags, from the table in `_meta/taxonomy.md`."""

import re

from mnemo.presets.mason.wiki import TAXONOMY
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.plan import Plan

_HEADER = re.compile(r"(?i)\| *tag *\| *canonical[^|]*\| *alias[^|]*\|")


class Taxonomy:
    """A row is `| Tag | Canonical | Aliases |`; an item may also be `- tag: alias, alias`."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._path = plan, plan.layout.path(TAXONOMY)
        self._canonical: dict[str, str] = {}
        self._new: dict[str, None] = {}
        self._end = 0
        self._note = note = plan.open(self._path)
        for number, line in enumerate(note.lines if note else ()):
            if _HEADER.match(line) or (line.startswith("|") and number == self._end > 0):
                self._end = number + 1
                tag, canonical, aliases, *_ = (*line.split("|")[1:], "", "")
                if not _HEADER.match(line):
                    self._add(canonical if slug(canonical) else tag, [tag, *aliases.split(",")])
            elif item := re.match(r"[-*] ([^:(]+)[:(] *(?i:aliases:?)?(.*)", line):
                self._add(item[1], item[2].split(","))

    def _add(self, canonical: str, others: list[str]) -> None:
        self._canonical |= dict.fromkeys(filter(None, map(slug, others)), slug(canonical))
        self._canonical[slug(canonical)] = slug(canonical)

    def canonical(self, tag: str) -> str:
        return self._canonical.get(slug(tag), slug(tag))

    def use(self, tag: str) -> str:
        if slug(tag) not in self._canonical:
            self._new[slug(tag)] = None
        return self.canonical(tag)

    def save(self) -> None:
        """New tags join the table, if there is one."""
        if self._note and self._end:
            rows = [f"| {tag} | {tag} | |" for tag in self._new]
            self._note.splice(self._end, self._end, rows)
            self._plan.save(self._path, self._note, self._plan.today)
