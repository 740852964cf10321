"""Judging each commit of a range against its first parent."""

import os
from collections.abc import Iterator, Sequence

from mnemo.core.config.parse import default_config, parse_config
from mnemo.core.config.patterns import is_glob
from mnemo.core.config.rust_mnemosyne import DEFAULT_PAGE
from mnemo.core.config.schema import CONFIG_NAMES, Config
from mnemo.core.config.settings import Settings
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import notices_by_topic, present
from mnemo.core.engine.question import Question, Verdict
from mnemo.core.engine.sides import ConfiguredSnapshot, config_folder, with_config
from mnemo.core.index.loader import no_progress
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError, MnemoError
from mnemo.core.model.findings import Finding, Report
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.merges import merges_between
from mnemo.core.snapshot.repository import FETCH_ADVICE, Commit
from mnemo.core.snapshot.tree import Snapshot

# How often to save facts and let go of those that are no longer used.
_COMMITS_PER_CHECKPOINT = 200


def audit_history(gate: Gate, revisions: str = "HEAD", config_file: str | None = None) -> Report:
    """Report what each commit of a range broke, by its own configuration or by `config_file`.

    Each commit is checked against its first parent, oldest first, and each finding names its
    commit.
    """
    fixed_config = _read_fixed_config(gate, config_file) if config_file else None
    commits = gate.repo.first_parent_history(revisions)
    if not commits:
        raise MnemoError(f"`{revisions}` holds no commits", "write a range as BASE..HEAD")
    # There is one progress bar for the commits, and none for the files of each.
    progress = gate.loader.progress
    gate.loader.progress = no_progress

    walk = _Walk(gate, fixed_config)
    findings: list[Finding] = []
    notices: dict[str, str] = {}
    for count, commit_id in enumerate(progress(commits, "Auditing commits", len(commits)), 1):
        question, config_findings = walk.advance(gate.repo.commit(commit_id))
        report, commit_notices = gate.with_verdict(question, _report_and_notices)
        for finding in (*config_findings, *report.findings):
            findings.append(finding._replace(commit=commit_id))
        for topic, notice in commit_notices.items():
            # A notice comes again with each commit that touches another of its files.
            notices.setdefault(topic, notice)
        if count % _COMMITS_PER_CHECKPOINT == 0:
            gate.save()
            gate.loader.forget_unused()

    audit = Report(
        tuple(findings),
        notices=(*notices.values(), *walk.notices()),
        coverage=plural(len(commits), "commit"),
        root=report.root,
    )
    return gate.with_todays_redactions(audit, question.after)


def _report_and_notices(verdict: Verdict) -> tuple[Report, dict[str, str]]:
    """Return a commit's report, and its notices by message so that repeats can be dropped."""
    return present(verdict), notices_by_topic(verdict)


class _Walk:
    """Builds the question for each commit in turn, oldest first."""

    def __init__(self, gate: Gate, fixed_config: Config | None) -> None:
        """Start a walk over commits. `fixed_config`, if given, replaces each commit's own."""
        self._gate = gate
        self._fixed_config = fixed_config
        # The commit that was read last, and what is wrong with its configuration.
        self._previous: ConfiguredSnapshot | None = None
        self._config_error: ConfigError | None = None
        # The configured paths that some commit so far has had.
        self._paths_seen: set[str] = set()
        # How many commits came before those paths did.
        self._early_commits = 0

    def notices(self) -> Iterator[str]:
        """Yield a notice if some commits could be judged by only a part of the configuration."""
        if self._early_commits:
            yield (
                f"`decisions.paths` or `default_doc` did not exist yet in "
                f"{plural(self._early_commits, 'commit')}, where citations of it are not checked"
            )

    def advance(self, commit: Commit) -> tuple[Question, list[Finding]]:
        """Return the request to check `commit` against the one before, and any new config error.

        The error comes as a finding, once, for the commit that introduced it. A commit with an
        invalid configuration is judged by the last valid one. `_fixed_config` is the file that the
        user gave with `--config`, to judge every commit by in place of its own.
        """
        before = self._previous
        if before is None:
            before = self._read_first_parent(commit)
        earlier_error = self._config_error
        after = self._read_commit(commit.id, before.config)
        self._previous = after

        findings = []
        error = self._config_error
        if error and (earlier_error is None or error.args != earlier_error.args):
            findings.append(_invalid_config_finding(error, after.config.inputs.root))

        parents = [before]
        if self._fixed_config:
            if after.config.inputs != self._fixed_config.inputs:
                # Settings whose paths did not exist yet were left out. A closing notice says for
                # how many commits.
                self._early_commits += 1
        elif error is None and before.config.differs_from(after.config):
            # If the commit moved the configuration file to another folder, read the parent with the
            # old folder's and the commit with the new one's, so that they still compare.
            after, parents = self._gate.follow_workspace_move(after, parents)
        question = Question(after, parents, since=f"{commit.id[:12]}~")
        if len(commit.parents) > 1:
            merges = merges_between(self._gate.repo, commit.parents[:1], commit.id)
            question = question._replace(merges=tuple(merges))
        return question, findings

    def _read_first_parent(self, commit: Commit) -> ConfiguredSnapshot:
        """Give the configured snapshot of a commit's first parent: empty for a root commit."""
        parent = commit.parents[0] if commit.parents else None
        if parent and self._gate.repo.find(parent) is None:
            raise MnemoError(f"the parent of {commit.id[:12]} is not in this clone", FETCH_ADVICE)
        return self._read_commit(parent, default_config())

    def _read_commit(self, commit: str | None, fallback: Config) -> ConfiguredSnapshot:
        """Pair a commit's snapshot with the configuration that it is to be judged by.

        That is the file given with `--config`, if any, less the settings for files that only later
        commits add. Otherwise it is the commit's own. If that is invalid, use `fallback`, and keep
        the error in `_config_error` to report it.
        """
        snapshot = self._gate.repo.snapshot(commit)
        self._config_error = None
        try:
            if self._fixed_config:
                config = self._without_future_paths(self._fixed_config, snapshot)
                return with_config(self._gate.loader, snapshot, config)
            return self._gate.with_its_config(snapshot)
        except ConfigError as error:
            self._config_error = error
            return with_config(self._gate.loader, snapshot, fallback)

    def _without_future_paths(self, config: Config, snapshot: Snapshot) -> Config:
        """Fit today's `config` to an old commit, by dropping settings for files that come later.

        Those are `[decisions]` (the group marked `awaits_its_paths`) and `default_doc`. Citations
        such as `ADR-7` and `§2` resolve there, so they would all dangle until those files exist.
        """
        inputs = config.inputs
        for group_type, group in config.inputs.groups.items():
            if group.awaits_its_paths and not self._has_existed(snapshot, _paths_in(group)):
                inputs = inputs.without(group_type)
        default_doc = inputs.files.default_doc
        # If the default doc is the store's rendered page, it is kept: citations then resolve in
        # the store, which may be older than the page.
        pages = inputs.paths_under("atomic.output_path") or [paths.child(inputs.root, DEFAULT_PAGE)]
        if not default_doc or default_doc in pages or self._has_existed(snapshot, [default_doc]):
            return config._replace(inputs=inputs)
        files = inputs.files.replace(default_doc=None)
        return config._replace(inputs=inputs._replace(files=files))

    def _has_existed(self, snapshot: Snapshot, configured_paths: Sequence[str]) -> bool:
        """Tell whether this commit, or an earlier one, has had any of a setting's paths.

        The audit leaves the setting off until then. Paths are remembered, so that it stays on if
        they are deleted. A glob names no one path to look up, and counts as present.
        """
        for path in configured_paths:
            if is_glob(path) or snapshot.resolve(path):
                self._paths_seen.add(path)
        return not self._paths_seen.isdisjoint(configured_paths)


def _paths_in(group: Settings) -> list[str]:
    """List all the paths that a group of settings names."""
    named: list[str] = []
    for _setting, setting_paths in group.path_items():
        named += setting_paths
    return named


def _invalid_config_finding(error: ConfigError, root: str) -> Finding:
    """Give the finding for a commit that breaks the configuration of the workspace in `root`."""
    return Finding(
        rule="unreadable",
        severity="reject",
        path=paths.relative(error.path, root),
        line=1,
        column=1,
        end_column=1,
        subject="configuration",
        message=f"the configuration is invalid: {error.cause}",
        hint="until it is repaired, commits are judged by the last valid one",
        related=(),
        source_line="",
    )


def _read_fixed_config(gate: Gate, file: str) -> Config:
    """Read the file that `--config` names, by which every commit is to be judged."""
    try:
        with open(file, "rb") as handle:
            data = handle.read()
    except OSError as error:
        raise ConfigError(f"{error.strerror}", path=file) from None
    folder = _folder_configured_by(gate, file)
    try:
        config = parse_config(data, paths.child(folder, CONFIG_NAMES[0]), folder, gate.features)
    except ConfigError as error:
        raise ConfigError(error.cause, error.hint, path=file) from None
    # Old commits may lack the files and the known faults that these settings list. `is_own` turns
    # off the rules that would report that. With no `source`, no finding quotes this file's text as
    # if it were the commit's own configuration.
    return config._replace(source=b"", is_own=False)


def _folder_configured_by(gate: Gate, file: str) -> str:
    """Give the folder whose own configuration `file` is, or else the starting folder."""
    if path := gate.path_from_top(os.path.realpath(file)):
        folder = config_folder(path)
        if folder is not None:
            return folder
    return gate.start
