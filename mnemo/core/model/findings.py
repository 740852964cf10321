"""What rules yield (`Problem`) and what users get (`Finding`, `Report`)."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.refs import Ref

Severity = Literal["reject", "warn", "info", "off"]
# From the strictest to the mildest.
SEVERITIES: tuple[Severity, ...] = ("reject", "warn", "info", "off")

# The rule id of a message that is printed but is not a finding.
NOTICE = "notice"
# The `kind` of a notice about a setting that has no effect at all.
GUARDS_NOTHING = "guards nothing"


def stricter(*severities: Severity) -> Severity:
    return min(severities, key=SEVERITIES.index)


def milder(*severities: Severity) -> Severity:
    return max(severities, key=SEVERITIES.index)


class Place(NamedTuple):
    """A span of a file, as UTF-8 offsets into its normalised text, or a key path into JSON."""

    path: str
    start: int = 0
    end: int = 0
    pointer: tuple[str, ...] = ()


class Aside(NamedTuple):
    """A second place that explains a problem."""

    place: Place
    message: str
    # The place is in the snapshot before the change.
    before: bool = False


class Problem(NamedTuple):
    """A rule's verdict on one place, before severity, waivers and blame are applied."""

    rule: str
    place: Place
    subject: str
    message: str
    hint: str = ""
    notes: tuple[Aside, ...] = ()
    # What kind of thing the subject is, where a rule reports several.
    kind: str = ""
    # The section or record that holds the reference: an `orphan_ledger` row's `from`.
    origin: str = ""
    # The file in which the subject was sought.
    target: str = ""
    # For what dangles, the name that was sought there, which a move leaves as it is.
    within: str | None = None
    ref: Ref | None = None
    # What `ref` should say, where that does not depend on the change.
    repair: str = ""
    # Set on every definition of a duplicated id. The engine spares the oldest of them.
    duplicate_group: str = ""
    # Hashes of the frozen items concerned, as `ledger_amendment` rows record them.
    parts: tuple[str, ...] = ()
    # The day after which it is a finding. Problems are cached, so no rule reads the clock.
    due: str = ""
    # The evidence allows no stricter verdict than this.
    at_most: Severity = "reject"
    # No configuration makes it milder than this.
    at_least: Severity = "off"
    # The role under which it was found, which the engine fills in for most rules.
    role: str = ""
    waived: bool = False
    # Where one problem stands for several places, those after the first.
    also_at: tuple[Place, ...] = ()


class Related(NamedTuple):
    """A second place that explains a finding."""

    path: str
    line: int
    column: int
    message: str
    # The place is in the file as it was before the change.
    before: bool = False


class Finding(NamedTuple):
    """One reported fault. Paths are relative to the workspace; positions count from 1."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_column: int
    subject: str
    message: str
    hint: str
    related: tuple[Related, ...]
    source_line: str
    commit: str = ""

    @property
    def needs_review(self) -> bool:
        """Whether it asks for a person's consent: to an amendment, a waiver or a weaker check."""
        return self.rule == "policy-weakened"


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings by severity. Within one, those that need a review come first."""
    return sorted(
        findings, key=lambda finding: (SEVERITIES.index(finding.severity), not finding.needs_review)
    )


class Report(NamedTuple):
    """The result of a check."""

    findings: tuple[Finding, ...]
    inherited: int = 0
    waived: int = 0
    notices: tuple[str, ...] = ()
    # How much was checked, in words.
    coverage: str = ""
    # The workspace's folder within the repository; empty at the top.
    root: str = ""

    def repository_path(self, path: str) -> str:
        """Turn a finding's path, relative to the workspace, into one relative to the repository."""
        return paths.join(self.root, path) or path

    @property
    def passed(self) -> bool:
        return all(finding.severity != "reject" for finding in self.findings)

    @property
    def summary(self) -> dict[str, int]:
        """The number of findings of each severity, and of those that are not listed."""
        counts = {"reject": 0, "warn": 0, "info": 0}
        for finding in self.findings:
            counts[finding.severity] += 1
        return counts | {"inherited": self.inherited, "waived": self.waived}


class Receipt(NamedTuple):
    """What a mutation wrote."""

    primitive: str
    target_kind: str
    target_id: str
    # The store, or the doc that was written instead.
    sidecar_path: str
    written_bytes: int
    # What the change introduced that did not block it.
    findings: tuple[Finding, ...] = ()
    # The file and line of each comment that cites a section that was renamed or retired.
    citations: tuple[tuple[str, int], ...] = ()


class Outcome(NamedTuple):
    """What an upkeep command found, or planned, or wrote."""

    summary: str
    # The same result, for people and for programs.
    lines: tuple[str, ...] = ()
    data: dict[str, Any] | None = None
    # Each path, and whether it is created, updated or moved away.
    changes: tuple[tuple[str, str], ...] = ()
    diff: tuple[str, ...] = ()
    applied: bool = False
    findings: tuple[Finding, ...] = ()
    # What the command has to say of its own work. These are no findings.
    remarks: tuple[str, ...] = ()
    # The summary is all that people are shown.
    is_brief: bool = False
    # The command is a test of its own, and that has failed.
    has_failed: bool = False

    @property
    def passed(self) -> bool:
        """Whether the command has not failed, and no finding is a reject."""
        rejects = [finding for finding in self.findings if finding.severity == "reject"]
        return not self.has_failed and not rejects
