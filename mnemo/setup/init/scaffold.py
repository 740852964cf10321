"""Writing a first configuration, and saying what it protects."""

from collections import Counter
from typing import NamedTuple

from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Question
from mnemo.core.engine.sides import ConfiguredSnapshot
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Finding, Report, Severity
from mnemo.core.setup.lines import Line, texts_by_rank
from mnemo.core.setup.tables import NewTable, configuration_text
from mnemo.setup import coverage
from mnemo.setup.init.survey import first_tables


class Scaffold(NamedTuple):
    """What `init` has to say of the configuration that it wrote."""

    path: str
    protected: list[str]
    unprotected: list[str]
    # How many findings of each severity there are in what is committed.
    standing: Counter[Severity]
    # The findings about references that fail alike, and may be read wrongly.
    herds: list[Finding]
    # The rejects in what is not committed yet.
    blocking: int


def scaffold(draft: Draft) -> Scaffold:
    """Plan a first `mnemosyne.toml` for the current folder, and run a check with it.

    Return what `init` prints: what is protected, what is not, and how many findings there are.
    """
    _refuse_if_configured(draft)
    gate = draft.gate
    tables = first_tables(draft)
    path = paths.child(gate.start, CONFIG_NAMES[0])
    draft.write(path, configuration_text(tables).encode())

    configured = gate.with_its_config(draft.snapshot())
    report = _check(gate, configured)
    workspace = gate.workspace(configured)
    rejects = [finding for finding in report.findings if finding.severity == "reject"]
    standing = _standing_findings(gate, configured, report)
    return Scaffold(
        path=path,
        protected=coverage.protected(workspace, configured.config),
        unprotected=_unprotected(workspace, tables),
        standing=Counter(finding.severity for finding in standing),
        herds=[finding for finding in standing if _is_suspicious_herd(finding)],
        blocking=len(rejects),
    )


def _refuse_if_configured(draft: Draft) -> None:
    """Raise an error if the current folder, or one above it, has a configuration."""
    start = draft.gate.start
    for name in CONFIG_NAMES:
        if draft.original(paths.child(start, name)) is not None:
            hint = "`mnemo init --update` adds what it lacks"
            raise MnemoError(f"{name} already exists, and `init` never overwrites it", hint)
    if draft.base.config.inputs.configured:
        above = paths.relative(draft.base.config.path, start)
        raise MnemoError(f"{above} already covers this folder", "add to that file instead")


def _check(gate: Gate, configured: ConfiguredSnapshot) -> Report:
    """Check a tree as the next commit. Outside a repository, check everything in it."""
    if gate.repository:
        return gate.report(gate.question(configured.snapshot, gate.parents))
    return gate.report(Question(configured, everything=True))


def _standing_findings(gate: Gate, configured: ConfiguredSnapshot, new: Report) -> list[Finding]:
    """Give what an audit finds besides the `new` findings of uncommitted work."""
    if not new.inherited:
        return []
    # The rules that read git's history are left out, as they are slow.
    question = gate.question(configured.snapshot, gate.parents)._replace(everything=True)
    audit = gate.with_verdict(question, lambda verdict: present(verdict, advise=False))
    places = {(finding.path, finding.line, finding.column) for finding in new.findings}
    return [one for one in audit.findings if (one.path, one.line, one.column) not in places]


def _is_suspicious_herd(finding: Finding) -> bool:
    return finding.rule == "dangling-herd" and finding.severity != "info"


def _unprotected(workspace: Workspace, tables: list[NewTable]) -> list[str]:
    """Give the phrases that `init` prints under "Not checked".

    First comes what the new TOML `tables` leave out, then any other gap, with its remedy.
    """
    omissions: list[Line] = []
    for table in tables:
        omissions += table.omissions
    gaps = [f"{gap.what}; {gap.remedy}" for gap in coverage.gaps(workspace)]
    return texts_by_rank(omissions) + gaps
