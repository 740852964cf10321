"""Choosing whether, and where, to check § references, by trying each choice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.config.parse import parse_config
from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.engine.sides import with_config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import SECTION, Reach
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import Edge, outbound
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, configuration_text, setting, workspace_table
from mnemo.features.sections.finding_specs import is_named_as_a_spec
from mnemo.formats import doc_format

# § references are checked only where nearly all of them already resolve. Elsewhere the sign
# is used for something else.
_MIN_RESOLVED = 0.9
# Each trial reads the whole tree.
_MAX_SPECS_TRIED = 3


class Choice(NamedTuple):
    """One way to configure § references. By default, those in docs are not checked."""

    is_checked: bool = False
    default_doc: str = ""

    def as_table(self, survey: Survey) -> NewTable:
        """Give the `[workspace]` table that `init` writes for these settings for § references.

        Links are checked either way. With `is_checked` the table lists `docs`, which turns on the
        check of § in them too.
        """
        if self.is_checked:
            lines = ["# All docs are checked for links and § references.", setting("docs", ["."])]
        else:
            lines = ["# All docs are checked for links. List `docs` to check § references too."]
        if self.default_doc:
            lines += ["# Where a bare § is sought.", setting("default_doc", self.default_doc)]
        return workspace_table(survey.foreign_patterns, lines)


class Trials:
    """Reads the tree as a choice would have it read, beside the other tables that `init` writes."""

    def __init__(self, survey: Survey, other_tables: Sequence[NewTable]) -> None:
        self._survey = survey
        self._other_tables = [table for table in other_tables if not table.takes_over_docs]

    def workspace(self, choice: Choice) -> Workspace:
        """Give the workspace that `init` would produce with this choice, without writing it."""
        survey = self._survey
        gate = survey.draft.gate
        text = configuration_text([choice.as_table(survey), *self._other_tables])
        path = survey.full_path(CONFIG_NAMES[0])
        config = parse_config(text.encode(), path, survey.root, gate.features)
        return gate.workspace(with_config(gate.loader, survey.draft.base.snapshot, config))


def best_choice(trials: Trials, specs: Sequence[str]) -> Choice:
    """Give the configuration under which most § references resolve, for `init` to write.

    The first few `specs`, the docs that a bare § may mean, are each tried as the default doc.
    Having no default doc is tried too. If too few references resolve, the choice is to check none.
    """
    shares = {}
    for default_doc in (*specs[:_MAX_SPECS_TRIED], ""):
        choice = Choice(is_checked=True, default_doc=default_doc)
        workspace = trials.workspace(choice)
        if _has_evidence_of_use(workspace, specs):
            shares[choice] = _resolved_share(workspace)
    best = max(shares, key=lambda choice: shares[choice], default=None)
    if best is None or shares[best] < _MIN_RESOLVED:
        return Choice()
    return best


def _has_evidence_of_use(workspace: Workspace, specs: Sequence[str]) -> bool:
    """Tell whether there is evidence that the project uses § as this trial workspace assumes.

    A doc named like `SPEC.md` is evidence. Otherwise other files must cite two sections of the
    default doc by a bare §, or, if there is no default doc, any § must resolve.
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
    """Score a trial configuration for `init` by the share of § references that resolve under it.

    Docs and source comments are scored apart and the lower counts, since the configuration must
    suit both. Comments count only if there is a default doc for them to cite.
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

    One dangling reference among a few is a mistake to report, not a sign that § means something
    else in this project.
    """
    resolved = [edge for edge in references if not edge.to.dangles]
    if len(resolved) == len(references):
        return 1
    if not resolved:
        return 0
    return (len(resolved) + 1) / len(references)
