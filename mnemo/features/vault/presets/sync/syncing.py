"""Syncing a session: reconcile, write the notes, file the digest, refresh and commit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import plural, shorten
from mnemo.features.vault.presets.sync import VAULT_SYNC, names
from mnemo.features.vault.presets.sync.accepting import Acceptance
from mnemo.features.vault.presets.sync.commit import commit_files, require_committable
from mnemo.features.vault.presets.sync.digest import Digest
from mnemo.features.vault.presets.sync.manifest import Lenient, Manifest
from mnemo.features.vault.presets.sync.mentions import Linker, pin_older_links
from mnemo.features.vault.presets.sync.notes import NoteWriter
from mnemo.features.vault.presets.sync.pages import refresh_projects
from mnemo.features.vault.presets.sync.reconcile import Reconciler
from mnemo.features.vault.presets.sync.review import held_because
from mnemo.features.vault.presets.sync.steps import Action, Step, projects_of
from mnemo.features.vault.presets.sync.templates.library import Templates
from mnemo.features.vault.presets.sync.uncommitted import Uncommitted
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.inputs import refuse_secrets
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.moments import parse_time
from mnemo.features.vault.upkeep.plan import Plan, planning

_MAX_SUBJECT_LENGTH = 100


def sync_session(
    gate: Gate,
    manifest: Manifest,
    *,
    accept: Sequence[str] = (),
    review: bool,
    commit: bool,
    apply: bool,
) -> Outcome:
    """Write the tasks, decisions and the like from `manifest`, an agent's report, into notes.

    `accept` has the titles of items to apply although they are, or would be, held for review.
    With `review`, only a draft of the note that records the session (its digest) is planned.
    Nothing is written without `apply`. With `commit` the written notes are committed too, except
    private ones: those that git ignores, or that a person has never committed.
    """
    if review and commit:
        raise MnemoError("a review stops at the draft, so there is nothing to commit")
    if review and accept:
        raise MnemoError("a review stops at the draft, so there is nothing to accept")
    refuse_secrets(manifest)
    with vault_gate(gate, VAULT_SYNC) as vault, planning(vault, VAULT_SYNC) as plan:
        uncommitted = Uncommitted(plan)
        templates = Templates(plan, manifest.ended_at)
        digest = Digest(plan, manifest, uncommitted.private, templates)
        acceptance = Acceptance(manifest, accept, digest.front_matter, is_synced=digest.is_synced)
        if digest.is_synced and not acceptance.new:
            acceptance.require_known_titles(digest.lists_for_review)
            shown = plan.show(digest.path)
            summary = f"Already synced: {shown}"
            data: dict[str, Any] = {"digest": shown}
            if not (commit and uncommitted.has_files_of(digest.fingerprints)):
                return Outcome(summary, data=data)
            # An earlier run wrote the notes, and this one commits them. The indexes that it wrote
            # may list private notes, so they are regenerated without those.
            _refresh_pages(plan, uncommitted, left_out=uncommitted.exclude_from_commit())
        elif _is_empty(manifest) and not accept:
            return Outcome("Nothing to sync.")
        else:
            if apply and not review:
                uncommitted.require_no_edits()
            session = _SessionSync(
                plan, manifest, digest, uncommitted, acceptance, templates, commit=commit
            )
            summary, data = session.run(review=review)
            # Only the planned digest tells which items a first sync would hold.
            acceptance.require_known_titles(digest.lists_for_review)

        # A file that git ignores is written, but is left out of the files to commit.
        uncommitted.mark_ignored_private(plan.draft.writes)
        files = uncommitted.to_commit()
        if commit:
            plan.remarks += uncommitted.remarks()
            plan.draft.verify()
            require_committable(plan, files)
        if not review:
            # Record the files' hashes under the manifest's hash, so that a later sync can tell them
            # from a person's edits. Like the notes, the record is only planned until `finish`.
            uncommitted.remember(digest.fingerprints.current)
        outcome = plan.finish(summary, apply, data)

        if review or not apply:
            return outcome
        if commit and files:
            outcome = _commit_session(vault, manifest, files, outcome)
        return _briefly(outcome)


def _is_empty(manifest: Manifest) -> bool:
    """Tell whether the manifest reports neither an entity nor a commit."""
    has_commits = manifest.git and manifest.git.commits
    return not manifest.entities and not has_commits


def _commit_session(vault: Gate, manifest: Manifest, files: list[str], outcome: Outcome) -> Outcome:
    """Commit a sync's files, and return its outcome with the commit and its audit added."""
    subject = f"{manifest.session_id} — {prose.unlinked(manifest.summary)}"
    message = f"chore(vault): sync session {shorten(subject, _MAX_SUBJECT_LENGTH)}"
    commit_id, audit = commit_files(vault, files, message)
    verdict = "passed" if audit.passed else "failed"
    return outcome._replace(
        summary=f"{outcome.summary}\nCommit: {commit_id[:12]} {verdict} its audit.",
        data=(outcome.data or {}) | {"commit": commit_id},
        findings=tuple(finding for finding in audit.findings if finding.severity != "info"),
    )


def _briefly(outcome: Outcome) -> Outcome:
    """Shorten a sync's outcome to three lines at most, since the digest tells the rest.

    A sync that failed is reported in full.
    """
    if not outcome.passed:
        return outcome
    notices = []
    if outcome.remarks:
        first_remark, *more_remarks = outcome.remarks
        notices.append(first_remark)
        if more_remarks:
            notices.append(f"({len(more_remarks)} more in the digest, or with `--json`)")
    if outcome.findings:
        notices.append(f"{plural(len(outcome.findings), 'warning')}; `--json` lists them.")
    summary = f"✓ {outcome.summary}"
    if notices:
        summary += "\n" + " ".join(notices)
    return outcome._replace(summary=summary, is_brief=True)


class _SessionSync:
    """Plans the writes for a new manifest, or for the accepted items of one that is synced."""

    def __init__(
        self,
        plan: Plan,
        manifest: Manifest,
        digest: Digest,
        uncommitted: Uncommitted,
        acceptance: Acceptance,
        templates: Templates,
        *,
        commit: bool,
    ) -> None:
        """Decide what to do for each task, decision or the like in an agent's report of a session.

        Each gets a step, such as creating its note. Also settle which notes the written text may
        link to.
        """
        self._plan = plan
        self._manifest = manifest
        self._digest = digest
        self._uncommitted = uncommitted
        self._acceptance = acceptance
        self._templates = templates
        self._reconciler = Reconciler(plan, manifest, digest.was_removed, acceptance)
        # What an earlier sync of this manifest applied or held stays as it is.
        entities = acceptance.new if digest.is_synced else manifest.entities
        self._steps = self._reconciler.steps(entities)
        self._project = self._reconciler.project_name(manifest.project)
        self._applied = [step for step in self._steps if step.is_applied]
        # A note that git ignores is never committed. Mark it now, so that `_left_out` includes it.
        uncommitted.mark_ignored_private([step.path for step in self._applied])
        self._left_out: set[str] = set()
        if commit:
            # A committed page must not name a note that stays behind.
            self._left_out = uncommitted.exclude_from_commit()
        self._linker = Linker(plan, _notes_by_name(self._steps), self._left_out)
        self._writer = NoteWriter(plan, manifest, self._reconciler, self._linker, templates)

    def run(self, *, review: bool) -> tuple[str, dict[str, Any]]:
        """Plan the sync, or only its draft. Return its summary, and its data for `--json`."""
        plan = self._plan
        plan.remarks += _unknown_field_remarks(self._manifest)
        if review:
            self._plan_draft()
            shown = plan.show(self._digest.draft_path)
            parts = [f"Drafted {plural(len(self._steps), 'action')} for review: {shown}"]
        else:
            self._plan_notes_and_pages()
            shown = plan.show(self._digest.path)
            entities = plural(len(self._applied), "entity", "entities")
            parts = [entities, plural(self._linker.count, "wikilink"), shown]
        parts += self._new_project_notices()
        plan.remarks[:0] = self._urgent_remarks(review=review)
        data = {"digest": shown, "entities": [_step_data(plan, step) for step in self._steps]}
        return " · ".join(parts), data

    def _plan_draft(self) -> None:
        """Plan a draft digest that previews each step, and leave the notes alone."""
        previews = [self._preview(step) for step in self._steps]
        self._digest.write_draft(self._project, self._steps, previews)
        self._templates.unlink_dead_links(self._left_out)

    def _plan_notes_and_pages(self) -> None:
        """Plan a sync's writes: the notes, the session's record (its digest) and the indexes."""
        plan = self._plan
        for step in self._applied:
            plan.save(step.path, self._writer.note_for(step), self._manifest.end_day)
        self._acceptance.require_applied(plan.layout, self._steps + self._writer.held)
        created = [step.path for step in self._applied if step.action == Action.CREATE]
        # An existing `[[Kiln]]` gets its full path if a new note of that name makes it ambiguous.
        pin_older_links(plan, created)
        # `held` has the field changes, such as a due date, that were left for a person to review.
        self._digest.write_filed(self._project, self._steps + self._writer.held, self._linker)
        _refresh_pages(plan, self._uncommitted, self._left_out)
        # A template may link to a page that has only now been made, such as a brief.
        self._templates.unlink_dead_links(self._left_out)
        # This lists flaws such as a note that nothing links to, so it must see the new indexes.
        self._digest.add_observations()

    def _preview(self, step: Step) -> str:
        """Return, for a draft digest, the text that a step would add: a new note, or new lines."""
        if step.action not in (Action.CREATE, Action.UPDATE):
            return ""
        old_text = self._plan.text(step.path) or ""
        old_lines = set(old_text.split("\n")) - {""}
        note = self._writer.note_for(step)
        return "\n".join(line for line in note.lines if line not in old_lines).strip()

    def _new_project_notices(self) -> Iterator[str]:
        """Yield a notice for each project that the sync creates.

        A mistyped name would otherwise split a project's work in silence.
        """
        for project in projects_of(self._applied):
            if self._reconciler.is_new_project(project):
                notice = f"new project “{project}”"
                if similar := self._reconciler.similar_project(project):
                    notice += f" (did you mean “{similar}”?)"
                yield notice

    def _urgent_remarks(self, *, review: bool) -> list[str]:
        """Return the remarks to show first: an end time in the future, and each unapplied step."""
        remarks = []
        if parse_time(self._manifest.ended_at) > parse_time(self._plan.now) + timedelta(days=1):
            remarks.append("`ended_at` is in the future, so no session until then outranks it.")
        for step in self._steps + self._writer.held:
            # The digest does not list an item that a person has dismissed.
            if not step.is_applied and (review or self._digest.lists_for_review(step.entity)):
                remarks.append(_held_remark(self._plan, step))
        return remarks


def _unknown_field_remarks(manifest: Manifest) -> Iterator[str]:
    """Yield a remark for each field of the manifest that mnemo does not know."""
    parts_by_prefix: dict[str, Lenient] = {"": manifest}
    if manifest.git:
        parts_by_prefix["git."] = manifest.git
    for number, entity in enumerate(manifest.entities):
        parts_by_prefix[f"entities[{number}]."] = entity
    for prefix, part in parts_by_prefix.items():
        for key in part.unknown:
            yield f"`{prefix}{prose.label(redacted(key))}` is not a known field, and was not used."


def _refresh_pages(plan: Plan, uncommitted: Uncommitted, left_out: set[str]) -> None:
    """Regenerate the indexes, briefs and rollups, without naming the notes in `left_out`.

    Those notes stay out of the commit, and so does a generated page that only they need.
    """
    wanted_pages = refresh_projects(plan, left_out, is_syncing=True)
    uncommitted.keep_back_pages_except(wanted_pages)


def _notes_by_name(steps: Sequence[Step]) -> dict[str, str]:
    """Map each title and alias of the session's entities to the note that its mentions link to.

    An alias that two entities share links to neither, and a title wins over an alias.
    """
    # An update that waits for review still has an existing note to link to.
    steps_with_note = [step for step in steps if step.is_applied or step.action == Action.UPDATE]
    paths_by_alias = defaultdict(set)
    for step in steps_with_note:
        for alias in step.entity.aliases:
            paths_by_alias[prose.title(alias)].add(step.path)
    notes = {}
    for alias, paths in paths_by_alias.items():
        if len(paths) == 1:
            notes[alias] = paths.pop()
    for step in steps_with_note:
        notes[prose.title(step.entity.title)] = step.path
    return notes


def _held_remark(plan: Plan, step: Step) -> str:
    """Return the remark that tells the user that a step was not applied, and why."""
    subject = f"{step.entity.type} “{names.one_line(step.entity.title)}”"
    reason = held_because(plan.layout, step)
    if step.action == Action.SKIP:
        return f"Skipped {subject}; {reason}"
    return f"Needs review: {step.action} {subject}; {reason}"


def _step_data(plan: Plan, step: Step) -> dict[str, Any]:
    """Describe a step for `--json`."""
    target_path = None
    if step.action in (Action.CREATE, Action.UPDATE):
        target_path = plan.layout.relative(step.path)
    return {
        "type": step.entity.type,
        "title": step.entity.title,
        "action": step.action.value,
        "target_path": target_path,
        "match_candidates": [plan.layout.relative(path) for path in step.candidates],
        "applied": step.is_applied,
    }
