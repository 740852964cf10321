"""Judging each commit of a range against its first parent."""

import os
from collections.abc import Iterator, Sequence

from mnemo.core.config.parse import default_config, parse_config
from mnemo.core.config.patterns import is_glob
from mnemo.core.config.rust_mnemosyne import DEFAULT_PAGE
from mnemo.core.config.schema import CONFIG_NAMES, Config
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import notices_by_topic, present
from mnemo.core.engine.question import Question, Verdict
from mnemo.core.engine.sides import Side, config_folder, side_with
from mnemo.core.index.loader import no_progress
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError, MnemoError
from mnemo.core.model.findings import Finding, Report
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.repository import FETCH_ADVICE, Commit
from mnemo.core.snapshot.tree import Snapshot

# How often to save facts and let go of those that are no longer used.
_CHECKPOINT = 200


def audit_history(gate: Gate, revisions: str = "HEAD", config_file: str | None = None) -> Report:
    fixed = _fixed_config(gate, config_file) if config_file else None
    commits = gate.git.first_parent_history(revisions)
    if not commits:
        raise MnemoError(f"`{revisions}` holds no commits", "write a range as BASE..HEAD")
    progress, gate.loader.progress = gate.loader.progress, no_progress
    walk = _Walk(gate, fixed)
    findings: list[Finding] = []
    notices: dict[str, str] = {}
    for count, commit_id in enumerate(progress(commits, "Auditing commits", len(commits)), 1):
        commit = gate.git.commit(commit_id)
        question, broken = walk.question(commit)
        report, topics = gate.with_verdict(question, _report)
        findings += (found._replace(commit=commit_id) for found in (*broken, *report.findings))
        # A notice comes again with each commit that touches another of its files.
        notices |= {topic: notice for topic, notice in topics.items() if topic not in notices}
        if count % _CHECKPOINT == 0:
            gate.save()
            gate.loader.forget_unused()
    remarks = (*notices.values(), *walk.notices())
    coverage = plural(len(commits), "commit")
    whole = Report(tuple(findings), notices=remarks, coverage=coverage, root=report.root)
    return gate.with_todays_redactions(whole, question.after)


def _report(verdict: Verdict) -> tuple[Report, dict[str, str]]:
    return present(verdict), notices_by_topic(verdict)


class _Walk:
    def __init__(self, gate: Gate, fixed: Config | None) -> None:
        self._gate = gate
        self._fixed = fixed
        self._previous: Side | None = None
        self._error: ConfigError | None = None
        # The configured paths that some commit so far has had.
        self._arrived: set[str] = set()
        self._early_commits = 0

    def notices(self) -> Iterator[str]:
        if self._early_commits:
            yield (
                f"`decisions.paths` or `default_doc` did not exist yet in "
                f"{plural(self._early_commits, 'commit')}, where citations of it are not checked"
            )

    def question(self, commit: Commit) -> tuple[Question, list[Finding]]:
        """A commit with an invalid configuration is a finding, judged by the last valid one."""
        if self._previous is None:
            parent = next(iter(commit.parents), None)
            if parent and self._gate.git.find(parent) is None:
                raise MnemoError(
                    f"the parent of {commit.id[:12]} is not in this clone", FETCH_ADVICE
                )
            self._previous = self._side(parent, default_config())
        before, known = self._previous, self._error
        self._previous = self._side(commit.id, before.config)
        if self._fixed and self._previous.config.inputs != self._fixed.inputs:
            self._early_commits += 1
        after, earlier = self._previous, [before]
        if not (self._fixed or self._error) and before.config.differs_from(after.config):
            after, earlier = self._gate.follow_move(after, earlier)
        return Question(after, earlier, since=f"{commit.id[:12]}~"), list(self._breakage(known))

    def _side(self, commit: str | None, fallback: Config) -> Side:
        snapshot, self._error = self._gate.git.snapshot(commit), None
        try:
            if self._fixed:
                return side_with(self._gate.loader, snapshot, self._as_of(snapshot, self._fixed))
            return self._gate.side(snapshot)
        except ConfigError as error:
            self._error = error
            return side_with(self._gate.loader, snapshot, fallback)

    def _as_of(self, snapshot: Snapshot, config: Config) -> Config:
        """Until the decisions or the default doc are where they are today, none can be cited."""
        inputs = config.inputs
        for group_type, group in config.inputs.groups.items():
            if group.awaits_its_paths:
                listed = [path for _, group_paths in group.path_items() for path in group_paths]
                if not self._has_arrived(snapshot, listed):
                    inputs = inputs.without(group_type)
        default = inputs.files.default_doc
        # A rendered page stands for its source, which may be older than the page.
        pages = inputs.paths_under("atomic.output_path") or [paths.child(inputs.root, DEFAULT_PAGE)]
        if default and default not in pages and not self._has_arrived(snapshot, [default]):
            inputs = inputs._replace(files=inputs.files.replace(default_doc=None))
        return config._replace(inputs=inputs)

    def _has_arrived(self, snapshot: Snapshot, wanted: Sequence[str]) -> bool:
        self._arrived.update(path for path in wanted if is_glob(path) or snapshot.resolve(path))
        return not self._arrived.isdisjoint(wanted)

    def _breakage(self, known: ConfigError | None) -> Iterator[Finding]:
        if self._error and self._error.args != (known and known.args):
            message = f"the configuration is invalid: {self._error.cause}"
            hint = "until it is repaired, commits are judged by the last valid one"
            shown = paths.relative(
                self._error.path, self._previous.config.inputs.root if self._previous else ""
            )
            yield Finding(
                "unreadable", "reject", shown, 1, 1, 1, "configuration", message, hint, (), ""
            )


def _fixed_config(gate: Gate, file: str) -> Config:
    try:
        with open(file, "rb") as handle:
            data = handle.read()
    except OSError as error:
        raise ConfigError(f"{error.strerror}", path=file) from None
    inside = paths.join(
        "", paths.from_folder(os.path.realpath(file), gate.top).replace(os.sep, "/")
    )
    own = config_folder(inside) if inside else None
    folder = gate.start if own is None else own
    try:
        config = parse_config(data, paths.child(folder, CONFIG_NAMES[0]), folder, gate.features)
    except ConfigError as error:
        raise ConfigError(error.cause, error.hint, path=file) from None
    # The past is not to blame for lacking the files and faults that today's settings name.
    return config._replace(source=b"", is_own=False)
