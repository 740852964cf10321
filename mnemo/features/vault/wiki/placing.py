"""Choosing, among the groups of rows that list a folder, the one for a new page."""

from collections import Counter
from collections.abc import Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.vault import links
from mnemo.features.vault.wiki.groups import Group

# The fields by which an index may sort its pages under headings.
_SORTING_FIELDS = ("type", "category", "status")
# One link may be a contrast, as in "replaces [[old]]".
_MIN_LINKS = 2


class Placer:
    def __init__(self, workspace: Workspace, groups: Sequence[Group]) -> None:
        self._workspace = workspace
        self._groups = sorted(groups, key=lambda group: len(group.rows))
        # By position in `_groups`, what most of its pages have in each sorting field.
        self._typical = [self._typical_fields(group) for group in self._groups]
        # A page that a short list, such as "Start here", repeats is at home in the longer one.
        self._homes: dict[str, int] = {}
        for position, group in enumerate(self._groups):
            self._homes.update(dict.fromkeys((row.page for row in group.rows), position))

    def group_for(self, page: str) -> Group:
        """Return the group whose pages are of its kind.

        Of several, return the one that it links to most, or else the largest.
        """
        own_fields = self._fields_of(page)
        linked = Counter(
            self._homes.get(other) for other in links.linked_files(self._workspace, page)
        )

        def fitness(position: int) -> tuple[list[bool], int, int]:
            pairs = zip(own_fields, self._typical[position], strict=True)
            count = linked[position] if linked[position] >= _MIN_LINKS else 0
            return [own == typical != "" for own, typical in pairs], count, position

        return self._groups[max(range(len(self._groups)), key=fitness)]

    def _fields_of(self, page: str) -> list[str]:
        front = self._workspace.front_matter(page)
        # A flat wiki may tell its kinds of page by a first word, as in `source-gas-kiln`.
        first_word = paths.stem(page).partition("-")[0]
        return [*map(front.text, _SORTING_FIELDS), first_word]

    def _typical_fields(self, group: Group) -> list[str]:
        """Return, for each of `_fields_of`, the value that most of a group's pages have, or ""."""
        typical = []
        for values in zip(*(self._fields_of(row.page) for row in group.rows), strict=True):
            value, count = Counter(values).most_common(1)[0]
            typical.append(value if count > len(values) / 2 else "")
        return typical
