"""Choosing whether, and where, to check § references, by trying each choice."""

from mnemo.core.config.parse import parse_config
from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.sides import Side, side_with
from mnemo.core.model import paths
from mnemo.core.model.refs import LINK, SECTION, Reach
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import outbound
from mnemo.features.sections.usage import (
    MIN_RESOLVED,
    exclusions,
    relied_on,
    section_usage,
    stray_files,
)
from mnemo.formats import doc_format
from mnemo.setup.init.settings import Sections, configuration
from mnemo.setup.init.survey import Survey, is_named_as_a_spec


def choose_sections(draft: Draft, found: Survey) -> Sections:
    options = [Sections(True, spec) for spec in (*found.specs[:3], "")] if found.specs else []
    trials = {option: _trial(draft, found, option) for option in options}
    shares = {
        each: _resolved_share(draft, side)
        for each, side in trials.items()
        if _is_evident(draft, found, side)
    }
    best = max(shares, key=lambda option: shares[option], default=None)
    return best if best and shares[best] >= MIN_RESOLVED else Sections()


def _is_evident(draft: Draft, found: Survey, side: Side) -> bool:
    """Whether a doc's name, or more than one resolving reference, shows this use of §."""
    workspace, default = draft.gate.workspace(side), side.config.inputs.files.default_doc
    if any(map(is_named_as_a_spec, [workspace.show(default)] if default else found.specs)):
        return True
    edges = (e for path in workspace.snapshot.walk() for e in outbound(workspace, path, SECTION))
    resolved = [edge for edge in edges if edge.to.reach == Reach.FOUND]
    bare = {
        e.to.targets
        for e in resolved
        if e.to.file == default != e.source and not doc_format(e.ref.qualifier.partition("#")[0])
    }
    return len(bare) > 1 if default else bool(resolved)


def narrowed(draft: Draft, found: Survey, sections: Sections) -> Sections:
    """Leave out the files whose § references would be rejected for no fault."""

    def without(strays: list[str]) -> Sections:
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
    lost = sum(
        ref.kind == LINK for path in docs.intersection(strays) for ref in workspace.refs(path)
    )
    if lost > sum(usage[path].resolved for path in docs.difference(strays)):
        return narrowed(draft, found, Sections())
    return without(strays)


def _trial(draft: Draft, found: Survey, sections: Sections) -> Side:
    start = draft.gate.start
    config = parse_config(
        configuration(found, sections).encode(),
        paths.child(start, CONFIG_NAMES[0]),
        start,
        draft.gate.features,
    )
    return side_with(draft.gate.loader, draft.base.snapshot, config)


def _resolved_share(draft: Draft, side: Side) -> float:
    """The lower of the shares in docs and in comments."""
    workspace = draft.gate.workspace(side)
    outcomes: dict[bool, list[bool]] = {True: [], False: []}
    for path in workspace.snapshot.walk():
        in_code = Role.CODE in workspace.roles(path)
        if workspace.inputs.files.default_doc or not in_code:
            outcomes[in_code] += (not e.to.dangles for e in outbound(workspace, path, SECTION))
    # One dangling reference among a few is a fault to report, not a sign of another use.
    return min(
        (sum(each) + any(each)) / len(each) if len(each) > sum(each) else 1
        for each in outcomes.values()
    )
