"""Syncing a session: reconcile, write the notes, file the digest, refresh and commit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from mnemo.engine.gate import Gate
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Outcome
from mnemo.model.secrets import redacted
from mnemo.model.wording import plural, shorten
from mnemo.presets.sync import VAULT_SYNC
from mnemo.presets.sync import commit as committing
from mnemo.presets.sync.digest import Digest
from mnemo.presets.sync.manifest import Manifest
from mnemo.presets.sync.mentions import Linker, pin_older_links
from mnemo.presets.sync.notes import Writer
from mnemo.presets.sync.pages import refresh_projects
from mnemo.presets.sync.reconcile import CREATE, SKIP, UPDATE, Reconciler, Step
from mnemo.presets.sync.review import held_because
from mnemo.presets.sync.uncommitted import Uncommitted
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.inputs import refuse_secrets
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.moments import instant
from mnemo.presets.upkeep.plan import Plan, planning


def sync_session(
    gate: Gate, manifest: Manifest, *, review: bool, commit: bool, apply: bool
) -> Outcome:
    if review and commit:
        raise MnemoError("a review stops at the draft, so there is nothing to commit")
    refuse_secrets(manifest)
    with vault_gate(gate, VAULT_SYNC) as vault, planning(vault, VAULT_SYNC) as plan:
        uncommitted = Uncommitted(plan)
        digest = Digest(plan, manifest, uncommitted.private)
        if digest.is_synced:
            shown = plan.show(digest.path)
            summary, data = f"Already synced: {shown}", {"digest": shown}
            if not (commit and uncommitted.has_files_of(digest.fingerprints)):
                return Outcome(summary, data=data)
            _refresh(plan, uncommitted, uncommitted.left_out())
        elif not manifest.entities and not (manifest.git and manifest.git.commits):
            return Outcome("Nothing to sync.")
        else:
            if apply and not review:
                uncommitted.require_no_edits()
            summary, data = _plan_session(
                plan, manifest, digest, uncommitted, review=review, commit=commit
            )
        uncommitted.add_ignored(plan.draft.writes)
        files = uncommitted.to_commit()
        if commit:
            plan.remarks += uncommitted.remarks()
            plan.draft.verify()
            committing.require_committable(plan, files)
        if not review:
            uncommitted.remember(digest.fingerprints[0])
        outcome = plan.finish(summary, apply, data)
        if not (commit and apply and files):
            return _briefly(outcome) if outcome.applied and not review else outcome
        subject = shorten(f"{manifest.session_id} — {prose.unlinked(manifest.summary)}", 100)
        made, audit = committing.commit(vault, files, f"chore(vault): sync session {subject}")
    findings = tuple(each for each in audit.findings if each.severity != "info")
    verdict = "passed" if audit.passed else "failed"
    summary = f"{outcome.summary}\nCommit: {made[:12]} {verdict} its audit."
    data = (outcome.data or {}) | {"commit": made}
    return _briefly(outcome._replace(summary=summary, data=data, findings=findings))


def _briefly(outcome: Outcome) -> Outcome:
    """Three lines at most, since the digest tells the rest."""
    if not outcome.passed:
        return outcome
    last, others = list(outcome.remarks[:1]), outcome.remarks[1:]
    if others:
        last.append(f"({len(others)} more in the digest, or with `--json`)")
    if outcome.findings:
        last.append(f"{plural(len(outcome.findings), 'warning')}; `--json` lists them.")
    summary = "\n".join(filter(None, (f"✓ {outcome.summary}", " ".join(last))))
    return outcome._replace(summary=summary, is_brief=True)


def _unknown_fields(manifest: Manifest) -> Iterator[str]:
    parts = [("", manifest), ("git.", manifest.git)]
    entities = [(f"entities[{n}].", each) for n, each in enumerate(manifest.entities)]
    for prefix, part in (*parts, *entities):
        for key in part.unknown if part else ():
            yield f"`{prefix}{prose.label(redacted(key))}` is not a known field, and was not used."


def _plan_session(
    plan: Plan,
    manifest: Manifest,
    digest: Digest,
    uncommitted: Uncommitted,
    *,
    review: bool,
    commit: bool,
) -> tuple[str, dict[str, Any]]:
    reconciler = Reconciler(plan, manifest, digest.was_removed)
    steps, project = reconciler.steps(), reconciler.project(manifest.project)
    applied = [step for step in steps if step.is_applied]
    uncommitted.add_ignored([step.path for step in applied])
    # A committed page must not name a note that stays behind.
    left_out = uncommitted.left_out() if commit else set()
    linker = Linker(plan, _notes_by_name(steps), left_out)
    plan.remarks += _unknown_fields(manifest)
    writer = Writer(plan, manifest, reconciler, linker)
    if review:
        previews = [_preview(plan, writer, step) for step in steps]
        digest.write_draft(project, steps, previews)
        path = digest.draft_path
        summary = f"Drafted {plural(len(steps), 'action')} for review: {plan.show(path)}"
    else:
        for step in applied:
            plan.save(step.path, writer.note_for(step), manifest.ended_at[:10])
        pin_older_links(plan, (step.path for step in applied if step.action == CREATE))
        digest.file(project, [*steps, *writer.held], linker)
        _refresh(plan, uncommitted, left_out)
        digest.observe()
        path = digest.path
        counts = plural(len(applied), "entity", "entities"), plural(linker.count, "wikilink")
        summary = " · ".join((*counts, plan.show(path)))
    new_projects = list(_new_projects(reconciler, applied))
    held = (step for step in (*steps, *writer.held) if not step.is_applied)
    plan.remarks[:0] = (_held_remark(plan, step) for step in held)
    if instant(manifest.ended_at) > instant(plan.now) + timedelta(days=1):
        plan.remarks.insert(0, "`ended_at` is in the future, so no session until then outranks it.")
    data = {"digest": plan.show(path), "entities": _described(plan, steps)}
    return " · ".join((summary, *new_projects)), data


def _refresh(plan: Plan, uncommitted: Uncommitted, left_out: set[str]) -> None:
    uncommitted.keep_back_pages_except(refresh_projects(plan, left_out, is_syncing=True))


def _notes_by_name(steps: Sequence[Step]) -> dict[str, str]:
    """A name that two of the session's entities share links to neither, unless it is a title."""
    reachable = [step for step in steps if step.is_applied or step.action == UPDATE]
    notes: defaultdict[str, set[str]] = defaultdict(set)
    for step in reachable:
        for alias in step.entity.aliases:
            notes[prose.title(alias)].add(step.path)
    by_alias = {name: found.pop() for name, found in notes.items() if len(found) == 1}
    return by_alias | {prose.title(step.entity.title): step.path for step in reachable}


def _new_projects(reconciler: Reconciler, applied: Sequence[Step]) -> Iterator[str]:
    """A mistyped name would otherwise split a project's work in silence."""
    for project in dict.fromkeys(step.project for step in applied if step.project):
        if reconciler.is_new_project(project):
            alike = reconciler.project_like(project)
            yield f"new project “{project}”" + (f" (did you mean “{alike}”?)" if alike else "")


def _held_remark(plan: Plan, step: Step) -> str:
    subject = f"{step.entity.type} “{prose.title(step.entity.title)}”"
    opening = "Skipped" if step.action == SKIP else f"Needs review: {step.action}"
    return f"{opening} {subject}; {held_because(plan.layout, step)}"


def _preview(plan: Plan, writer: Writer, step: Step) -> str:
    """A new note whole, or the lines that an existing one gains."""
    if step.action not in (CREATE, UPDATE):
        return ""
    present = set((plan.text(step.path) or "").split("\n")) - {""}
    return "\n".join(line for line in writer.note_for(step).lines if line not in present).strip()


def _described(plan: Plan, steps: Sequence[Step]) -> list[dict[str, Any]]:
    return [
        {
            "type": step.entity.type,
            "title": step.entity.title,
            "action": step.action,
            "target_path": plan.layout.relative(step.path)
            if step.action in (CREATE, UPDATE)
            else None,
            "match_candidates": list(map(plan.layout.relative, step.candidates)),
            "applied": step.is_applied,
        }
        for step in steps
    ]
