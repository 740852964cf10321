"""Writing a first configuration for what a repository already has."""

import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.config.parse import parse_config
from mnemo.config.schema import CONFIG_NAMES
from mnemo.edit.survey import (
    MIN_RESOLVED,
    Survey,
    exclusions,
    relied_on,
    section_usage,
    stray_files,
    survey,
)
from mnemo.edit.transaction import Draft
from mnemo.edit.vault_survey import FoundVault, find_vault
from mnemo.engine.judge import Question
from mnemo.engine.sides import Side, side_with
from mnemo.extract.facts import SECTION
from mnemo.index.change import references
from mnemo.index.scope import Role
from mnemo.index.sections import resolve_section
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.wording import plural, shorten

_MAX_NAMED = 8


class Scaffold(NamedTuple):
    path: str
    protected: list[str]
    unprotected: list[str]
    inherited: int


class _Sections(NamedTuple):
    checked: bool = False
    default_doc: str = ""
    # The files in which a bare § means something else, as `exclude` is to list them.
    left_out: tuple[str, ...] = ()


def scaffold(draft: Draft) -> Scaffold:
    gate = draft.gate
    for name in CONFIG_NAMES:
        if draft.original(paths.child(gate.start, name)) is not None:
            raise MnemoError(f"{name} already exists, and `init` never overwrites it")
    if draft.base.config.inputs.configured:
        above = paths.relative(draft.base.config.path, gate.start)
        raise MnemoError(f"{above} already covers this folder", "add to that file instead")
    found = survey(draft.workspace, gate.start)
    vault = _vault(draft, found)
    sections = _choose_sections(draft, found)
    # To exclude a file in a vault would also end the search for secrets in it.
    if not vault:
        sections = _narrowed(draft, found, sections)
    path = paths.child(gate.start, CONFIG_NAMES[0])
    draft.write(path, (_configuration(found, sections) + _vault_table(vault)).encode())
    side = gate.side(draft.snapshot())
    report = gate.report(Question(side, everything=True))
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
    return Scaffold(path, protected, unprotected, len(report.findings))


def _vault(draft: Draft, found: Survey) -> FoundVault | None:
    start, workspace = draft.gate.start, draft.workspace
    files = [paths.relative(path, start) for path in workspace.snapshot.walk(start)]
    texts = {path: workspace.text(paths.child(start, path)) for path in found.docs}
    folders = sorted({folder for path in found.docs for folder in paths.ancestors(path)})
    top = os.path.join(draft.gate.top, start)
    marked = [each for each in folders if os.path.isdir(os.path.join(top, each, ".obsidian"))]
    return find_vault(files, texts, marked)


def _vault_table(vault: FoundVault | None) -> str:
    if vault is None:
        return ""
    lines = ["[vault]", "# Links here resolve as in Obsidian; the preset adds its own note types."]
    lines += [_setting("root", vault.root or "."), _setting("preset", vault.preset)]
    return "\n" + "".join(
        f"{line}\n" for line in lines + ["link_prefix = true"] * vault.link_prefix
    )


def _choose_sections(draft: Draft, found: Survey) -> _Sections:
    options = [_Sections(True, spec) for spec in found.specs[:3]] + [_Sections(True)] * bool(
        found.specs
    )
    shares = {option: _resolved_share(draft, _trial(draft, found, option)) for option in options}
    best = max(shares, key=lambda option: shares[option], default=None)
    return best if best and shares[best] >= MIN_RESOLVED else _Sections()


def _narrowed(draft: Draft, found: Survey, sections: _Sections) -> _Sections:
    """Leave out the files whose § references would be rejected for no fault."""

    def without(strays: list[str]) -> _Sections:
        return sections._replace(left_out=exclusions(workspace, strays))

    workspace = draft.gate.workspace(_trial(draft, found, sections))
    usage = section_usage(workspace)
    strays = stray_files(workspace, usage)
    docs = {path for path in usage if Role.SECTIONS in workspace.roles(path)}
    if docs.intersection(strays):
        after = draft.gate.workspace(_trial(draft, found, without(strays)))
        needed = relied_on(workspace, after, usage, docs.intersection(strays))
        strays = [path for path in strays if path not in needed]
    # No setting keeps one doc's links without its § references, so the greater number wins.
    lost = sum(len(workspace.doc(path).links) for path in docs.intersection(strays))
    if lost > sum(usage[path].resolved for path in docs.difference(strays)):
        return _narrowed(draft, found, _Sections())
    return without(strays)


def _trial(draft: Draft, found: Survey, sections: _Sections) -> Side:
    start = draft.gate.start
    config = parse_config(
        _configuration(found, sections).encode(), paths.child(start, CONFIG_NAMES[0]), start
    )
    return side_with(draft.base.snapshot, config)


def _resolved_share(draft: Draft, side: Side) -> float:
    """The lower of the shares in docs and in comments."""
    workspace = draft.gate.workspace(side)
    outcomes: dict[bool, list[bool]] = {True: [], False: []}
    for path in workspace.snapshot.walk():
        in_code = Role.CODE in workspace.roles(path)
        if workspace.inputs.default_doc or not in_code:
            cited = (each for each in references(workspace, path) if each.kind == SECTION)
            outcomes[in_code] += (resolve_section(workspace, path, each).found for each in cited)
    # One dangling reference among a few is a fault to report, not a sign of another use.
    return min(
        (sum(each) + any(each)) / len(each) if len(each) > sum(each) else 1
        for each in outcomes.values()
    )


def _setting(key: str, value: str | list[str]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=not text.isprintable())

    if isinstance(value, str):
        return f"{key} = {quoted(value)}"
    line = f"{key} = [{', '.join(map(quoted, value))}]"
    return (
        line
        if len(line) <= 100
        else f"{key} = [\n" + "".join(f"    {quoted(v)},\n" for v in value) + "]"
    )


def _configuration(found: Survey, sections: _Sections) -> str:
    header = "# Read by mnemo. `mnemo rules` lists the checks; `mnemo explain RULE` describes one."
    return "\n\n".join([header, *map("\n".join, _tables(found, sections))]) + "\n"


def _tables(found: Survey, sections: _Sections) -> Iterator[list[str]]:
    workspace = ["[workspace]"]
    if sections.checked:
        suffixes = sorted({f"**/*.{path.rpartition('.')[2]}" for path in found.docs})
        workspace += ["# Checked for links and § references.", _setting("docs", suffixes)]
    else:
        workspace += ["# All Markdown is checked for links. List `docs` to check § references too."]
    if sections.default_doc:
        workspace += ["# Where a bare § is sought.", _setting("default_doc", sections.default_doc)]
    if found.exclude:
        workspace += ["# Fixtures, rustdoc fragments and other people's files."]
    if sections.left_out:
        lead = "Then files" if found.exclude else "Files"
        workspace += [f"# {lead} in which a bare § means a doc that it does not name."]
    if exclude := [*found.exclude, *sections.left_out]:
        workspace += [_setting("exclude", exclude)]
    yield workspace
    schema = [_setting("changelog_titles", found.titles)] * (
        found.titles not in ([], ["Changelog"])
    )
    schema += [_setting("entry_id_prefix", found.prefix)] * (found.prefix != "Round ")
    if schema:
        yield ["[schema]", "# Entries under these titles are frozen once committed.", *schema]
    if found.releases:
        yield [
            "[ledger]",
            "# A shipped release may be corrected, but not lost.",
            _setting("releases", found.releases),
        ]
    if found.decisions:
        yield [
            "[decisions]",
            "# One decision a file, cited as ADR-0007 or ADR 7.",
            _setting("paths", found.decisions),
            "# freeze = true  # An accepted decision's text may then only grow.",
        ]
    if found.sources:
        yield [
            "[code_refs]",
            "# Comments here must cite what exists and still holds.",
            _setting("paths", found.sources),
            *['severity_binding = "off"  # No section lists its code yet.'] * found.unbound,
        ]
    if found.digests:
        yield [
            "[digests]",
            "# A filed session digest must be applied.",
            _setting("paths", found.digests),
        ]
    if found.slugs != "github":
        site = [_setting("paths", [found.site + "/"])] if found.site else []
        yield [
            "[links]",
            "# What turns headings into anchors.",
            _setting("slugs", found.slugs),
            *site,
        ]


def _protected(workspace: Workspace, found: Survey, sections: _Sections) -> Iterator[str]:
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
    if found.digests:
        yield f"session digests in {', '.join(found.digests)}"
