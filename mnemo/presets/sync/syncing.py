"""Syncing a session: reconcile, write the notes, file the digest, refresh and commit."""

from collections.abc import Iterator, Sequence
from typing import Any

from mnemo.engine.gate import Gate
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Outcome
from mnemo.model.secrets import redacted
from mnemo.model.wording import plural, shorten
from mnemo.presets.sync import VAULT_SYNC
from mnemo.presets.sync import commit as committing
from mnemo.presets.sync.digest import Digest, held_because
from mnemo.presets.sync.manifest import Manifest
from mnemo.presets.sync.mentions import Linker, pin_older_links
from mnemo.presets.sync.notes import Writer
from mnemo.presets.sync.pages import refresh_projects
from mnemo.presets.sync.reconcile import CREATE, UPDATE, Reconciler, Step
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.inputs import refuse_secrets
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.plan import Plan, planning


def sync_session(
    gate: Gate, manifest: Manifest, *, review: bool, commit: bool, apply: bool
) -> Outcome:
    if review and commit:
        raise MnemoError("a review stops at the draft, so there is nothing to commit")
    refuse_secrets(manifest)
    with vault_gate(gate, VAULT_SYNC) as vault, planning(vault, VAULT_SYNC) as plan:
        digest = Digest(plan, manifest)
        if digest.is_synced:
            outcome = Outcome(
                f"Already synced: {plan.show(digest.path)}", data={"digest": plan.show(digest.path)}
            )
            files = committing.left_uncommitted(plan, digest.fingerprint) if commit else []
        elif not manifest.entities and not (manifest.git and manifest.git.commits):
            return Outcome("Nothing to sync.")
        else:
            if apply and not review:
                committing.require_no_edits(plan)
            summary, data = _plan_session(plan, manifest, digest, review=review, commit=commit)
            files = list(plan.draft.writes)
            if commit:
                plan.draft.verify()
                committing.require_committable(plan, files)
            if apply and not review:
                committing.remember(plan, digest.fingerprint)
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
    held = outcome.remarks
    more = f" ({len(held) - 1} more in the digest)" * (len(held) > 1)
    warnings = f"{plural(len(outcome.findings), 'warning')}; `--json` lists them."
    last = [each + more for each in held[:1]] + [warnings] * bool(outcome.findings)
    summary = "\n".join(filter(None, (f"✓ {outcome.summary}", " ".join(last))))
    return outcome._replace(summary=summary, is_brief=True)


def _unknown_fields(manifest: Manifest) -> Iterator[str]:
    parts = [("", manifest), ("git.", manifest.git)]
    entities = [(f"entities[{n}].", each) for n, each in enumerate(manifest.entities)]
    for prefix, part in (*parts, *entities):
        for key in part.unknown if part else ():
            yield f"`{prefix}{prose.label(redacted(key))}` is not a known field, and was not used."


def _plan_session(
    plan: Plan, manifest: Manifest, digest: Digest, *, review: bool, commit: bool
) -> tuple[str, dict[str, Any]]:
    reconciler = Reconciler(plan, manifest)
    steps, project = reconciler.steps(), reconciler.project(manifest.project)
    reachable = [step for step in steps if step.is_applied or step.action == UPDATE]
    names = {prose.title(n): s.path for s in reachable for n in (*s.entity.aliases, s.entity.title)}
    linker = Linker(plan, names)
    plan.remarks += _unknown_fields(manifest)
    writer = Writer(plan, manifest, reconciler, linker)
    applied = [step for step in steps if step.is_applied]
    if review:
        previews = [_preview(plan, writer, step) for step in steps]
        digest.write_draft(project, steps, previews)
        path = digest.draft_path
        summary = f"Drafted {plural(len(steps), 'action')} for review: {plan.show(path)}"
    else:
        for step in applied:
            plan.save(step.path, writer.note_for(step), manifest.ended_at[:10])
        pin_older_links(plan, (step.path for step in applied if step.action == CREATE))
        digest.file(project, steps, linker)
        # A committed page must not list a note that stays behind.
        uncommitted = committing.uncommitted_notes(plan) if commit else {}
        refresh_projects(
            plan, uncommitted.keys() - plan.draft.writes.keys(), manifest.ended_at[:10]
        )
        digest.observe()
        path = digest.path
        counts = plural(len(applied), "entity", "entities"), plural(linker.count, "wikilink")
        summary = " · ".join((*counts, plan.show(path)))
    for step in (each for each in reversed(steps) if not each.is_applied):
        subject = f"{step.action} {step.entity.type} “{prose.title(step.entity.title)}”"
        plan.remarks.insert(0, f"Needs review: {subject}; {held_because(plan, step)}")
    return summary, {"digest": plan.show(path), "entities": _described(plan, steps)}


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
