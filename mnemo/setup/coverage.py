"""What a configuration protects, and what it cannot, in words."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural, shorten
from mnemo.features.decisions.settings import Decisions, Series
from mnemo.features.digests.settings import Digests
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites import GENERIC, generator_of
from mnemo.features.store.scope import has_store
from mnemo.features.vault.scope import vault_of
from mnemo.formats import UNREAD_FORMATS
from mnemo.prose.status_words import was_accepted


class Gap(NamedTuple):
    what: str
    remedy: str


def protected(workspace: Workspace) -> Iterator[str]:
    inputs, having = workspace.inputs, workspace.files_with

    def listed(patterns: tuple[str, ...]) -> str:
        folders = {each: "/" * bool(workspace.snapshot.children(each)) for each in patterns}
        return shorten(", ".join(workspace.show(p) + end for p, end in folders.items()), 80)

    docs = having(Role.LINKS)
    kinds = "links and anchors" if inputs.files.docs is None else "links, anchors and § references"
    if notes := having(Role.NOTE):
        preset = vault_of(workspace.scope).preset
        yield f"wikilinks, front matter and secrets in {plural(len(notes), 'note')} ({preset})"
    if (others := set(docs) - set(notes)) or not notes:
        yield f"{kinds} in {plural(len(others), 'doc')}"
    pages = Counter(site_of(workspace.scope, doc) for doc in docs)
    for site in filter(pages.__contains__, sites_of(workspace.scope)):
        is_generic = site.kind == GENERIC
        name = (
            "a site that its links suggest"
            if is_generic
            else f"the {generator_of(site).title} site"
        )
        folder = workspace.show(site.mounts[0].folder)
        yield f"{plural(pages[site], 'page')} of {name}, in {folder}/"
    with_entries = {
        p
        for p in having(Role.LEDGER, Role.RELEASES)
        if p not in workspace.scope.shared_sources and workspace.doc(p).has_entries
    }
    releases = with_entries.intersection(having(Role.RELEASES))
    if logs := with_entries - releases:
        yield f"changelog entries in {plural(len(logs), 'doc')}"
    if releases:
        yield f"shipped releases in {plural(len(releases), 'file')}"
    if has_store(workspace.scope):
        yield "the store's entries and references"
    if inputs.get(Decisions) and (records := having(Role.DECISION)):
        folders = listed(inputs.of(Decisions).paths)
        yield f"citations of {plural(len(records), 'decision')} in {folders}"
        settled = sum(was_accepted(workspace.doc(path).status) for path in records)
        if inputs.of(Decisions).freeze and settled:
            yield f"the text of {plural(settled, 'accepted decision')}"
    if sources := having(Role.CODE):
        yield f"citations in the comments of {plural(len(sources), 'source file')}"
    for row in inputs.of(Series).rows:
        yield f"{row.prefix} ids, defined in {listed(row.paths)}"
    if living := having(Role.MENTIONS):
        yield f"the paths, commands and symbols that {plural(len(living), 'file')} name"
    if having(Role.DIGEST):
        yield f"session digests in {listed(inputs.of(Digests).paths)}"


def gaps(workspace: Workspace) -> Iterator[Gap]:
    scope, decisions = workspace.scope, workspace.inputs.get(Decisions)
    if decisions and not decisions.freeze:
        yield Gap("the text of accepted decisions", "set `freeze = true` under [decisions]")
    files = (p for p in workspace.snapshot.walk(scope.inputs.root) if not scope.is_excluded(p))
    counts = Counter(UNREAD_FORMATS.get(os.path.splitext(path)[1].lower()) for path in files)
    for name, count in sorted((name, count) for name, count in counts.items() if name):
        yield Gap(
            f"{plural(count, f'{name} file')}, a format that mnemo cannot read",
            "use that format's own checker, or list them in `workspace.exclude`",
        )
    for site in (each for each in sites_of(scope) if each.unknown):
        unread, file = " or ".join(site.unread), scope.show(site.files[0])
        yield Gap(
            f"new links in the site of {file}: only running it gives {unread}",
            "state the site in a [[sites]] row",
        )
