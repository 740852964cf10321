"""Choosing whether, and where, to check § references, by trying each choice."""

from mnemo.config.parse import parse_config
from mnemo.config.schema import CONFIG_NAMES
from mnemo.edit.transaction import Draft
from mnemo.engine.sides import Side, side_with
from mnemo.index.scope import Role
from mnemo.model import paths
from mnemo.model.refs import LINK, SECTION
from mnemo.refs.graph import outbound
from mnemo.setup.init.settings import Sections, configuration
from mnemo.setup.init.survey import Survey
from mnemo.setup.init.usage import MIN_RESOLVED, exclusions, relied_on, section_usage, stray_files


def choose_sections(draft: Draft, found: Survey) -> Sections:
    options = [Sections(True, spec) for spec in found.specs[:3]] + [Sections(True)] * bool(
        found.specs
    )
    shares = {option: _resolved_share(draft, _trial(draft, found, option)) for option in options}
    best = max(shares, key=lambda option: shares[option], default=None)
    return best if best and shares[best] >= MIN_RESOLVED else Sections()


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
        configuration(found, sections).encode(), paths.child(start, CONFIG_NAMES[0]), start
    )
    return side_with(draft.base.snapshot, config)


def _resolved_share(draft: Draft, side: Side) -> float:
    """The lower of the shares in docs and in comments."""
    workspace = draft.gate.workspace(side)
    outcomes: dict[bool, list[bool]] = {True: [], False: []}
    for path in workspace.snapshot.walk():
        in_code = Role.CODE in workspace.roles(path)
        if workspace.inputs.default_doc or not in_code:
            outcomes[in_code] += (not e.to.dangles for e in outbound(workspace, path, SECTION))
    # One dangling reference among a few is a fault to report, not a sign of another use.
    return min(
        (sum(each) + any(each)) / len(each) if len(each) > sum(each) else 1
        for each in outcomes.values()
    )
