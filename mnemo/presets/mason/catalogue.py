"""The concept pages, by every name that they go by."""

import re
from collections import defaultdict
from collections.abc import Iterable

from mnemo.extract.facts import FrontMatter
from mnemo.model.errors import MnemoError
from mnemo.model.wording import closest, did_you_mean
from mnemo.presets.mason import wiki
from mnemo.presets.mason.additions import NAME, addition_key
from mnemo.presets.mason.statements import Records
from mnemo.presets.mason.wiki import CONCEPT
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug, words_of
from mnemo.presets.upkeep.plan import Plan


class Catalogue:
    def __init__(self, plan: Plan, records: Records) -> None:
        self._plan, self._records, workspace = plan, records, plan.workspace
        self._titles: defaultdict[str, set[str]] = defaultdict(set)
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        pages = wiki.pages(workspace, CONCEPT)
        workspace.preload(pages)
        for page in pages:
            self.add(page, workspace.front(page))

    def add(self, page: str, front: FrontMatter) -> None:
        for name in wiki.own_names(page, front):
            self._titles[name].add(page)
        for alias in front.values("aliases"):
            self._aliases[slug(alias)].add(page)

    def find(self, field: str, title: str, aliases: Iterable[str] = ()) -> str | None:
        """Two things often share an abbreviation, so one of the two names must be a title.

        A page that was filed under this title is found even if it is retitled, or removed.
        """
        tries = (([title], self._titles), ([title], self._aliases), (aliases, self._titles))
        for names, table in tries:
            found = {page for name in names for page in table.get(slug(name), ())}
            if len(found) > 1:
                options = ", ".join(map(self._plan.show, sorted(found)))
                raise MnemoError(f"`{field}` fits several pages: {options}", "use one's file name")
            if found:
                return found.pop()
        return min(self._records.pages_given(addition_key(NAME, title)), default=None)

    def sharing_an_alias(self, aliases: Iterable[str]) -> str | None:
        pages = (page for alias in aliases for page in self._aliases.get(slug(alias), ()))
        return min(pages, default=None)

    def near(self, title: str) -> str | None:
        """A page whose name differs only in spelling, word order or a word's ending."""
        names = {
            _stems(name): pages
            for name, pages in (*self._aliases.items(), *self._titles.items())
            if re.findall("[0-9]+", name) == re.findall("[0-9]+", title)
        }
        found = closest(_stems(title), names, 0.85)
        return min(names[found]) if found else None

    def require(self, field: str, title: str) -> str | None:
        """None for a page that a person has removed."""
        name = re.sub(r"\A\[\[|\]\]\Z|\.md\Z", "", title).rpartition("concepts/")[2]
        page = self.find(field, name) or wiki.page_path(self._plan.workspace, CONCEPT, slug(name))
        if self._plan.text(page) is not None:
            return page
        was_committed = next(self._plan.history.versions(page), None) is not None
        if was_committed or self._records.of(page).statements:
            return None
        hint = did_you_mean(slug(name), self._titles)
        raise MnemoError(f"`{field}` names no concept: {prose.title(title)}", hint)


def _stems(name: str) -> str:
    return " ".join(sorted(re.sub(r"(?:ing|ed|e?s|e)\Z", "", word) for word in words_of(name)))
