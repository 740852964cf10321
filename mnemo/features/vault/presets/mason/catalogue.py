"""The concept pages, by every name that they go by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.similarity import NEAR_DUPLICATE_TITLE, closest
from mnemo.core.model.wording import did_you_mean
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.additions import NAME, addition_key
from mnemo.features.vault.presets.mason.statements import PageRecords
from mnemo.features.vault.presets.mason.wiki import CONCEPT
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug, words_of
from mnemo.features.vault.upkeep.plan import Plan

# What a name has around it when it is written as a link or a file: `[[gas]]` or `gas.md`.
_LINK_SYNTAX = r"\A\[\[|\]\]\Z|\.md\Z"
# Without it, `caching`, `cached`, `caches` and `cache` are one word.
_WORD_ENDING = r"(?:ing|ed|e?s|e)\Z"
_NUMBER = "[0-9]+"


class Catalogue:
    """Finds the concept page that a title or an alias means."""

    def __init__(self, plan: Plan, records: PageRecords) -> None:
        self._plan = plan
        self._records = records
        # By slug, the pages that have it as their title or file name, and as an alias.
        self._titles: defaultdict[str, set[str]] = defaultdict(set)
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        workspace = plan.workspace
        pages = wiki.pages(workspace, CONCEPT)
        workspace.preload(pages)
        for page in pages:
            self.add(page, workspace.front_matter(page))

    def add(self, page: str, front: FrontMatter) -> None:
        """List a page under its file name, its title and its aliases."""
        for name in wiki.own_names(page, front):
            self._titles[name].add(page)
        for alias in front.values("aliases"):
            self._aliases[slug(alias)].add(page)

    def find(self, field: str, title: str, aliases: Iterable[str] = ()) -> str | None:
        """Return the page for a concept's title and aliases, or None. Raise if several fit.

        Two things often share an abbreviation, so an alias never matches an alias. `field` is the
        concept's place in the input, for the error.
        """
        lookups = (([title], self._titles), ([title], self._aliases), (aliases, self._titles))
        for names, pages_by_slug in lookups:
            pages = _pages_named(names, pages_by_slug)
            if len(pages) > 1:
                options = ", ".join(map(self._plan.show, sorted(pages)))
                raise MnemoError(f"`{field}` fits several pages: {options}", "use one's file name")
            if pages:
                return pages.pop()
        # A page that once had this title is found too, even if it was since retitled or deleted.
        return min(self._records.pages_with_addition(addition_key(NAME, title)), default=None)

    def sharing_an_alias(self, aliases: Iterable[str]) -> str | None:
        """Return the first page, by path, that has one of these aliases, or None."""
        return min(_pages_named(aliases, self._aliases), default=None)

    def near_duplicate(self, title: str) -> str | None:
        """Return a page whose name differs only in spelling, word order or a word's ending.

        Names with different numbers, such as `Cone 6` and `Cone 10`, are never near.
        """
        numbers = re.findall(_NUMBER, title)
        pages_by_stems = {}
        for name, pages in (*self._aliases.items(), *self._titles.items()):
            if re.findall(_NUMBER, name) == numbers:
                pages_by_stems[_sorted_stems(name)] = pages
        if nearest := closest(_sorted_stems(title), pages_by_stems, NEAR_DUPLICATE_TITLE):
            return min(pages_by_stems[nearest])
        return None

    def require(self, field: str, title: str) -> str | None:
        """Return the page that a title, link or path names, or None if a person has removed it.

        It is an error, in the input's `field`, if there never was such a page.
        """
        name = re.sub(_LINK_SYNTAX, "", title).rpartition("concepts/")[2]
        page = self.find(field, name) or wiki.page_path(self._plan.workspace, CONCEPT, slug(name))
        if self._plan.text(page) is not None:
            return page
        was_committed = next(self._plan.history.versions(page), None) is not None
        if was_committed or self._records.for_page(page).statements:
            return None
        hint = did_you_mean(slug(name), self._titles)
        raise MnemoError(f"`{field}` names no concept: {prose.title(title)}", hint)


def _pages_named(names: Iterable[str], pages_by_slug: Mapping[str, set[str]]) -> set[str]:
    """Return the pages that the table lists under any of these names."""
    pages: set[str] = set()
    for name in names:
        pages.update(pages_by_slug.get(slug(name), ()))
    return pages


def _sorted_stems(name: str) -> str:
    """Return a name's words, sorted and without their endings: `Gas firing` gives `fir ga`."""
    stems = [re.sub(_WORD_ENDING, "", word) for word in words_of(name)]
    return " ".join(sorted(stems))
