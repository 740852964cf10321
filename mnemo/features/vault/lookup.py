"""What `query`, `graph` and the editor say of a vault's notes."""

import re
from collections.abc import Iterator, Mapping

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Choice, Completion, Finder, Lookup, Meaning, Node, Query, Upkeep, View
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import did_you_mean
from mnemo.core.query import file_view
from mnemo.features.vault import links
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.presets import signals
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.story.cast import cast, note_names
from mnemo.features.vault.story.passages import passages_view
from mnemo.features.vault.wiki.catalogue import catalogue_of, is_in_wiki
from mnemo.features.vault.wiki.listed_sources import listed_sources
from mnemo.features.vault.wiki.near_links import is_meant_by_a_link
from mnemo.features.vault.wiki.pages import (
    is_topic_page,
    sums_up_a_source,
)
from mnemo.features.vault.wiki.sources import waiting_sources
from mnemo.features.vault.wiki.wanted import wanted_pages

# `[[Note` or `[[Note#Head`, at the end of the text.
_OPEN_WIKILINK = r"\[\[(?P<address>[^\[\]|#]*)(?:#(?P<fragment>[^\[\]|]*))?\Z"
_MAX_CHOICES_SHOWN = 10


class VaultLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        """Return the function by which `mnemo query` finds a note by its name."""
        return {Meaning.NOTE: _find_note}

    def passages(self, query: Query) -> View:
        """Return the note that a name or a path means, with each paragraph that names it."""
        workspace = query.workspace
        path = paths.join(workspace.inputs.root, paths.with_slashes(query.name))
        if not path or Role.CURATED not in workspace.roles(path):
            path = _note_meant(query)
        if not path or Role.CURATED not in workspace.roles(path):
            hint = did_you_mean(query.name, cast(workspace).notes_by_name)
            raise MnemoError(f"no note is called `{query.name}`", hint)
        return passages_view(workspace, path)

    def adjust_node(self, workspace: Workspace, path: str, node: Node) -> Node:
        """Return a file's node for `mnemo graph`, with what the vault knows about it filled in.

        A maintained note gets its tags and aliases, and flags that say whether it can be reported
        as unlinked or stale. A file that a page lists among its sources needs no link.
        """
        roles = workspace.roles(path)
        layout = vault_of(workspace.scope)
        catalogue = catalogue_of(workspace)
        if Role.VAULT in roles:
            node = node._replace(links_by_name=True)
        if Role.CURATED in roles:
            node = node._replace(
                kind=node.kind if Role.DECISION in roles else "note",
                wants_link=layout.needs_link(path),
                is_topical=is_topic_page(workspace, path),
                is_catalogue=layout.is_log(path) or bool(catalogue and path in catalogue.listings),
                is_record=sums_up_a_source(workspace, path),
                is_summary=signals.sums_up_others(workspace, path),
                tags=workspace.note(path).tags,
                aliases=workspace.front_matter(path).values("aliases"),
            )
        if not is_in_wiki(workspace, path):
            return node._replace(wants_link=False, is_topical=False, is_record=False)
        if node.wants_link and listed_sources(workspace).has(path):
            is_raw = Role.NOTE not in roles
            return node._replace(wants_link=False, is_record=node.is_record or is_raw)
        if node.wants_link and layout.is_wiki and is_meant_by_a_link(workspace, path):
            return node._replace(wants_link=False)
        return node

    def adjust_upkeep(self, gate: Gate, workspace: Workspace, upkeep: Upkeep) -> Upkeep:
        """Add the vault's settings and pending work to what `mnemo graph` bases its advice on."""
        layout = vault_of(workspace.scope)
        return upkeep._replace(
            roots=(*upkeep.roots, layout.root),
            has_topic_folders=not layout.is_wiki,
            stale_days=layout.settings.stale_days,
            wanted=wanted_pages(gate, workspace),
            synthesis_tags=signals.synthesis_tags(workspace),
            uncompiled_days=signals.uncompiled_days(workspace),
            waiting_sources=waiting_sources(gate, workspace),
        )

    def completion(self, workspace: Workspace, path: str, before: str) -> Completion | None:
        """Offer the editor notes after `[[`, and a note's headings and blocks after `[[Note#`.

        `before` is the text before the cursor. Return None if it does not end in an open wikilink.
        """
        match = re.search(_OPEN_WIKILINK, before)
        if match is None:
            return None
        address, fragment = match["address"], match["fragment"]
        if fragment is None:
            return Completion(address, _note_choices(workspace, path), is_certain=True)
        choices = _fragment_choices(workspace, path, address.strip())
        return Completion(fragment, choices, is_certain=True)


def _find_note(query: Query) -> View | None:
    """Describe the note that a name such as `Clay` or `[[Clay]]` means."""
    if note := _note_meant(query):
        return file_view(query.workspace, note)
    return None


def _note_meant(query: Query) -> str | None:
    """Return the note that a query names, if there is one. Fail if several have that name."""
    workspace = query.workspace
    notes = _notes_named(workspace, query.name.removeprefix("[[").removesuffix("]]"))
    if not notes:
        return None
    if len(notes) > 1:
        choices = ", ".join(map(workspace.show, notes[:_MAX_CHOICES_SHOWN]))
        raise MnemoError(f"several notes are called `{query.name}`", f"give a path: {choices}")
    return notes[0]


def _notes_named(workspace: Workspace, name: str) -> list[str]:
    """Return the notes that `[[name]]` may reach, or else those with that alias, title or name.

    Failing those, a part of a character's name will do, such as the first name.
    """
    if linked := links.notes_called(workspace, source="", name=name):
        return linked
    notes = []
    for path in workspace.files_with(Role.CURATED):
        if casefold_nfc(name) in map(casefold_nfc, note_names(workspace, path)):
            notes.append(path)
    if notes:
        return notes
    known = cast(workspace)
    for spelling, owners in (*known.notes_by_name.items(), *known.notes_by_word.items()):
        if casefold_nfc(spelling) == casefold_nfc(name.replace("’", "'")):
            return sorted(owners)
    return []


def _note_choices(workspace: Workspace, path: str) -> Iterator[Choice]:
    """Yield the editor's completions after `[[` in `path`: each note, and `note|alias` too."""
    for note in workspace.files_with(Role.CURATED):
        address = links.address_for(workspace, path, note)
        yield Choice(address, workspace.show(note))
        for alias in workspace.front_matter(note).values("aliases"):
            yield Choice(f"{address}|{alias}", workspace.show(note))


def _fragment_choices(workspace: Workspace, path: str, address: str) -> Iterator[Choice]:
    """Yield the headings and `^blocks` of the note that `address` reaches from `path`."""
    if match := links.resolve(workspace, path, address):
        note = workspace.note(match.path)
        for heading in note.headings:
            yield Choice(links.linkable_heading(heading.text), "heading")
        for block in note.block_ids:
            yield Choice(f"^{block}", "block")
