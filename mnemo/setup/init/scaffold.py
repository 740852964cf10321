"""Writing the file, and saying what it protects."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.config.schema import CONFIG_NAMES, GENERIC
from mnemo.edit.transaction import Draft
from mnemo.engine.judge import Question
from mnemo.extract.formats import UNREAD_FORMATS
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.wording import plural, shorten
from mnemo.refs.sites import generator_of
from mnemo.setup.init.sections import choose_sections, narrowed
from mnemo.setup.init.settings import Sections, configuration, vault_table
from mnemo.setup.init.survey import Survey, survey
from mnemo.setup.init.vault import FoundVault, find_vault

_MAX_NAMED = 8


class Scaffold(NamedTuple):
    path: str
    protected: list[str]
    unprotected: list[str]
    inherited: int
    # The rejects in what is not committed yet.
    blocking: int


def scaffold(draft: Draft) -> Scaffold:
    gate = draft.gate
    for name in CONFIG_NAMES:
        if draft.original(paths.child(gate.start, name)) is not None:
            hint = "`mnemo init --update` adds the tables that it lacks"
            raise MnemoError(f"{name} already exists, and `init` never overwrites it", hint)
    if draft.base.config.inputs.configured:
        above = paths.relative(draft.base.config.path, gate.start)
        raise MnemoError(f"{above} already covers this folder", "add to that file instead")
    found = survey(draft.workspace, gate.start)
    vault = _vault(draft, found)
    sections = choose_sections(draft, found)
    # To exclude a file in a vault would also end the search for secrets in it.
    if not vault:
        sections = narrowed(draft, found, sections)
    path = paths.child(gate.start, CONFIG_NAMES[0])
    draft.write(path, (configuration(found, sections) + vault_table(vault)).encode())
    side = gate.side(draft.snapshot())
    if gate.repository:
        question = gate.question(side.snapshot, gate.parents)
    else:
        question = Question(side, everything=True)
    report = gate.report(question)
    protected = list(_protected(gate.workspace(side), found, sections))
    unprotected = [f"{folder} numbers its decisions on its own" for folder in found.other_decisions]
    if vault and vault.others:
        listed = shorten(", ".join(vault.others), 60)
        unprotected.append(
            f"wikilinks in other vaults ({listed}); each needs its own mnemosyne.toml"
        )
    if found.specs and not sections.checked and not vault:
        unprotected.append("§ references: too few resolve; list the docs that use them in `docs`")
    if sections.left_out:
        more = len(sections.left_out) - _MAX_NAMED
        listed = ", ".join(sections.left_out[:_MAX_NAMED]) + f" and {more} more" * (more > 0)
        unprotected.append(f"anything in {listed}, where a bare § means something else")
    unprotected += _unread(gate.workspace(side))
    blocking = sum(finding.severity == "reject" for finding in report.findings)
    return Scaffold(path, protected, unprotected, report.inherited, blocking)


def _vault(draft: Draft, found: Survey) -> FoundVault | None:
    start, workspace = draft.gate.start, draft.workspace
    files = [paths.relative(path, start) for path in workspace.snapshot.walk(start)]
    texts = {path: workspace.text(paths.child(start, path)) for path in found.docs}
    folders = sorted({folder for path in found.docs for folder in paths.ancestors(path)})
    top = os.path.join(draft.gate.top, start)
    marked = [each for each in folders if os.path.isdir(os.path.join(top, each, ".obsidian"))]
    return find_vault(files, texts, marked)


def _unread(workspace: Workspace) -> Iterator[str]:
    scope = workspace.scope
    files = (
        path for path in workspace.snapshot.walk(scope.inputs.root) if not scope.is_excluded(path)
    )
    counts = Counter(UNREAD_FORMATS.get(os.path.splitext(path)[1].lower()) for path in files)
    for name, count in sorted((name, count) for name, count in counts.items() if name):
        yield f"{plural(count, f'{name} file')}, a format that mnemo cannot read"
    for site in (each for each in scope.sites if each.unread):
        unread, file = " or ".join(site.unread), scope.show(site.files[0])
        yield f"new links in the site of {file}: only running it gives {unread}"


def _protected(workspace: Workspace, found: Survey, sections: Sections) -> Iterator[str]:
    files = list(workspace.snapshot.walk())

    def having(role: Role) -> list[str]:
        return [path for path in files if role in workspace.roles(path)]

    docs = having(Role.LINKS)
    kinds = "links, anchors and § references" if sections.checked else "links and anchors"
    if notes := having(Role.NOTE):
        preset = workspace.scope.vault.preset
        yield f"wikilinks, front matter and secrets in {plural(len(notes), 'note')} ({preset})"
    if (others := set(docs) - set(notes)) or not notes:
        yield f"{kinds} in {plural(len(others), 'doc')}"
    pages = Counter(map(workspace.scope.site_of, docs))
    for site in filter(pages.__contains__, workspace.scope.sites):
        name = (
            "a site that its links suggest"
            if site.kind == GENERIC
            else f"the {generator_of(site).title} site"
        )
        folder = workspace.show(site.mounts[0].folder)
        yield f"{plural(pages[site], 'page')} of {name}, in {folder}/"
    if logs := [
        path
        for path in docs
        if workspace.doc(path).has_entries and Role.RELEASES not in workspace.roles(path)
    ]:
        yield f"changelog entries in {plural(len(logs), 'doc')}"
    if found.releases:
        yield f"shipped releases in {plural(len(found.releases), 'file')}"
    if workspace.scope.has_store:
        yield "the store's entries and references"
    if found.decisions:
        yield f"{plural(len(having(Role.DECISION)), 'decision')} in {', '.join(found.decisions)}"
    if found.sources:
        yield f"citations in the comments of {plural(len(having(Role.CODE)), 'source file')}"
    for row in found.series:
        yield f"{row.prefix} ids, defined in {shorten(', '.join(row.paths), 60)}"
    if living := having(Role.MENTIONS):
        yield f"the paths, commands and symbols that {plural(len(living), 'file')} name"
    if found.digests:
        yield f"session digests in {', '.join(found.digests)}"
