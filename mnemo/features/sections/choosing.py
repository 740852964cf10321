"""Choosing whether, and where, to check § references, by trying each choice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.config.parse import parse_config
from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.engine.sides import with_config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import LINK, SECTION, Reach
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import Edge, outbound
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, configuration_text, setting, workspace_table
from mnemo.features.sections.finding_specs import is_named_as_a_spec
from mnemo.features.sections.usage import (
    MIN_RESOLVED,
    exclusions,
    relied_on,
    section_usage,
    stray_files,
)
from mnemo.formats import doc_format

# Each trial reads the whole tree.
_MAX_SPECS_TRIED = 3


class Choice(NamedTuple):
    """One way to configure § references. By default, those in docs are not checked."""

    is_checked: bool = False
    default_doc: str = ""
    # The files in which a bare § means something else, as `exclude` is to list them.
    left_out: tuple[str, ...] = ()

    def as_table(self, survey: Survey) -> NewTable:
        """Give the `[workspace]` table that states this choice."""
        if self.is_checked:
            lines = ["# Checked for links and § references.", setting("docs", _doc_globs(survey))]
        else:
            lines = ["# All Markdown is checked for links. List `docs` to check § references too."]
        if self.default_doc:
            lines += ["# Where a bare § is sought.", setting("default_doc", self.default_doc)]
        why_left_out = "in which a bare § means a doc that it does not name"
        return workspace_table(survey.foreign_patterns, lines, self.left_out, why_left_out)


def _doc_globs(survey: Survey) -> list[str]:
    """Give a glob such as `**/*.md` for each suffix that the project's docs have."""
    globs = set()
    for path in survey.docs:
        _, _, suffix = path.rpartition(".")
        globs.add(f"**/*.{suffix}")
    return sorted(globs)


class Trials:
    """Reads the tree as a choice would have it read, beside the other tables that `init` writes."""

    def __init__(self, survey: Survey, other_tables: Sequence[NewTable]) -> None:
        self._survey = survey
        self._other_tables = [table for table in other_tables if not table.takes_over_docs]

    def workspace(self, choice: Choice) -> Workspace:
        """Give the workspace that there would be if this choice were written."""
        survey = self._survey
        gate = survey.draft.gate
        text = configuration_text([choice.as_table(survey), *self._other_tables])
        path = survey.full_path(CONFIG_NAMES[0])
        config = parse_config(text.encode(), path, survey.root, gate.features)
        return gate.workspace(with_config(gate.loader, survey.draft.base.snapshot, config))


def best_choice(trials: Trials, specs: Sequence[str]) -> Choice:
    """Give the choice under which most § references resolve, or to check none if too few do.

    The likeliest `specs` are each tried as the default doc, and then no default doc is.
    """
    if not specs:
        return Choice()
    shares = {}
    for default_doc in (*specs[:_MAX_SPECS_TRIED], ""):
        choice = Choice(is_checked=True, default_doc=default_doc)
        workspace = trials.workspace(choice)
        if _is_evident(workspace, specs):
            shares[choice] = _resolved_share(workspace)
    best = max(shares, key=lambda choice: shares[choice], default=None)
    if best is None or shares[best] < MIN_RESOLVED:
        return Choice()
    return best


def _is_evident(workspace: Workspace, specs: Sequence[str]) -> bool:
    """Tell whether a doc's name, or references that resolve, show § to be used as configured.

    A default doc that is not named as a spec must have more than one section cited from elsewhere.
    """
    default_doc = workspace.inputs.files.default_doc
    if not default_doc:
        if any(is_named_as_a_spec(spec) for spec in specs):
            return True
        return any(_resolved_references(workspace))
    if is_named_as_a_spec(workspace.show(default_doc)):
        return True
    cited_sections = set()
    for source, ref, resolution in _resolved_references(workspace):
        named_file, _, _ = ref.qualifier.partition("#")
        is_bare = not doc_format(named_file)
        if is_bare and resolution.file == default_doc and source != default_doc:
            cited_sections.add(resolution.targets)
    return len(cited_sections) > 1


def _resolved_references(workspace: Workspace) -> Iterator[Edge]:
    """Yield each § reference in the tree that finds its section."""
    for path in workspace.snapshot.walk():
        for edge in outbound(workspace, path, SECTION):
            if edge.to.reach == Reach.FOUND:
                yield edge


def _resolved_share(workspace: Workspace) -> float:
    """Give the share of § references that resolve in docs or in comments, whichever is lower.

    Comments count only if there is a default doc for them to cite.
    """
    in_docs: list[Edge] = []
    in_comments: list[Edge] = []
    for path in workspace.snapshot.walk():
        if Role.CODE not in workspace.roles(path):
            in_docs += outbound(workspace, path, SECTION)
        elif workspace.inputs.files.default_doc:
            in_comments += outbound(workspace, path, SECTION)
    return min(_share_forgiving_one(in_docs), _share_forgiving_one(in_comments))


def _share_forgiving_one(references: Sequence[Edge]) -> float:
    """Give the share of the references that resolve. If any does, one that dangles is forgiven.

    One dangling reference among a few is a fault to report, not a sign of another use.
    """
    resolved = [edge for edge in references if not edge.to.dangles]
    if len(resolved) == len(references):
        return 1
    if not resolved:
        return 0
    return (len(resolved) + 1) / len(references)


def without_strays(trials: Trials, choice: Choice) -> Choice:
    """Give the choice with those files left out whose § references would be rejected for no fault.

    If that loses more links than it keeps § references, choose not to check those in docs at all.
    """
    workspace = trials.workspace(choice)
    usage = section_usage(workspace)
    docs = {path for path in usage if Role.SECTIONS in workspace.roles(path)}
    strays = stray_files(workspace, usage)
    if stray_docs := docs.intersection(strays):
        narrowed = trials.workspace(choice._replace(left_out=exclusions(workspace, strays)))
        needed = relied_on(workspace, narrowed, usage, stray_docs)
        strays = [path for path in strays if path not in needed]

    # No setting keeps one doc's links without its § references, so the greater number wins.
    lost_links = sum(_count_links(workspace, path) for path in docs.intersection(strays))
    kept_references = sum(usage[path].resolved for path in docs.difference(strays))
    if lost_links > kept_references:
        return without_strays(trials, Choice())
    return choice._replace(left_out=exclusions(workspace, strays))


def _count_links(workspace: Workspace, path: str) -> int:
    return len([ref for ref in workspace.refs(path) if ref.kind == LINK])
