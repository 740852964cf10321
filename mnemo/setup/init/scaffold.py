"""Writing the file, and saying what it protects."""

import os
from typing import NamedTuple

from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.question import Question
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.wording import shorten
from mnemo.features.sections.choosing import choose_sections, narrowed
from mnemo.features.vault.finding import FoundVault, find_vault
from mnemo.setup import coverage
from mnemo.setup.init.settings import configuration, vault_table
from mnemo.setup.init.survey import Survey, survey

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
    protected = list(coverage.protected(gate.workspace(side)))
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
    unprotected += (f"{gap.what}; {gap.remedy}" for gap in coverage.gaps(gate.workspace(side)))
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
