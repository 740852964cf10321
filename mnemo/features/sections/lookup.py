"""What `query`, the report and the editor say of sections."""

import re
from collections.abc import Iterable, Iterator, Mapping

from mnemo.core.index.contents import contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Choice, Citable, Completion, Finder, Lookup, Meaning, Query, Renamer
from mnemo.core.model.refs import NAMED, SECTION, Ref, Target
from mnemo.core.model.wording import did_you_mean
from mnemo.features.sections.coverage import citable_sections
from mnemo.features.sections.ids import named_docs, search_order
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.parts.citers import own_edges
from mnemo.features.sections.querying import SectionFinder, section_ids

# `§2.` or `design.md §2.`, at the end of the text.
_OPEN_SECTION = r"(?:(?P<doc>[\w./-]+\.mdx?)`? )?§ ?(?P<id>[\w./-]*)\Z"


class SectionsLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        return {Meaning.SECTION: SectionFinder().find}

    def hint_for(self, query: Query) -> str:
        """Suggest a similar section id for a query that found nothing."""
        suggestion = did_you_mean(bare_id(query.name), section_ids(query.workspace))
        return suggestion or "`--list-sections` lists the ids"

    def citables(self, workspace: Workspace) -> Iterable[Citable]:
        return citable_sections(workspace)

    def extra_refs(self, workspace: Workspace, path: str) -> Iterable[Ref]:
        """Give a doc's citations of its own parts, such as `Step 3`."""
        return [edge.ref for edge in own_edges(workspace, path)]

    def completion(self, workspace: Workspace, path: str, before: str) -> Completion | None:
        """Offer section ids if `before`, the text up to the cursor, ends in an unfinished `§`."""
        match = re.search(_OPEN_SECTION, before)
        if match is None:
            return None
        return Completion(match["id"], _section_choices(workspace, path, match["doc"] or ""))

    def renamer(self, workspace: Workspace, kind: str, target: Target) -> Renamer | None:
        """Return how the editor renames the section at `target`, or None if it is no section."""
        if kind != SECTION or not target.name:
            return None
        from mnemo.features.sections.renamers import section_renamer

        return section_renamer(target)


def _section_choices(workspace: Workspace, path: str, doc_name: str) -> Iterator[Choice]:
    """Yield the sections that a `§` in `path` can cite, or only those of the doc that it names."""
    docs = named_docs(workspace, path, doc_name, NAMED) or search_order(workspace, path)
    # Of two choices with one id the later is kept, so the doc that is searched first comes last.
    for doc in reversed(docs):
        contents = contents_of(workspace, doc)
        if doc in workspace.scope.record_stores:
            # A record that only keeps a heading's former ids is no section, but has a citable id.
            for section_id in contents.citable_ids():
                yield Choice(section_id, "")
        for section in contents.sections():
            yield Choice(section.label, section.title)
