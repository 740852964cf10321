"""A session's digest: a draft in `_pending`, and once applied a record in its month's folder."""

from collections.abc import Container, Sequence
from functools import cached_property

from mnemo.edit.yamltext import Value
from mnemo.extract.formats.obsidian.wikilinks import links_in_text
from mnemo.index import names
from mnemo.index.digests import APPLIED, DRAFTS_FOLDER, is_draft_digest
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.presets.sync import projects, review
from mnemo.presets.sync.hygiene import observations
from mnemo.presets.sync.manifest import Entity, GitWork, Manifest
from mnemo.presets.sync.mentions import Linker
from mnemo.presets.sync.reconcile import Step
from mnemo.presets.sync.sessions import SYNCED, fingerprints, session_name
from mnemo.presets.sync.steplines import REVIEW, STEP_LINE
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.moments import instant, instant_if_any
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_SUMMARY, _APPLIED, _NOT_APPLIED, COMMITS = "Summary", "Applied", "Not Applied", "Commits"
_CHANGED, _UNCOMMITTED, _HYGIENE = "Files Changed", "Left Uncommitted", "Vault Hygiene Observations"
_ORDER = (_SUMMARY, _APPLIED, REVIEW, _NOT_APPLIED, COMMITS, _CHANGED, _UNCOMMITTED, _HYGIENE)
_PROPOSED, _INSTRUCTIONS = "Proposed", "Apply Instructions"
_HOW_TO_APPLY = (
    "To change a preview, edit the manifest. To apply it, sync again without `--review`."
)


class Digest:
    def __init__(self, plan: Plan, manifest: Manifest, private: Container[str]) -> None:
        self._plan, self._manifest, self._private = plan, manifest, private
        workspace, ended = plan.workspace, manifest.ended_at
        found = [path for path, _ in workspace.holders(names.SESSIONS, manifest.session_id.strip())]
        drafts = [path for path in found if is_draft_digest(workspace, path)]
        filed = [path for path in found if path not in drafts]
        time = ended[11:16].replace(":", "") or "0000"
        name = f"{ended[:10]}-{time}-{paths.portable_stem(manifest.session_id)}.md"
        self.draft_path = next(
            iter(drafts), plan.layout.path(f"{projects.SESSIONS}/{DRAFTS_FOLDER}/{name}")
        )
        self.path = next(iter(filed), plan.layout.path(f"{projects.SESSIONS}/{ended[:7]}/{name}"))
        self.fingerprints = fingerprints(manifest)
        synced = workspace.front(self.path).values(SYNCED)
        self.is_synced = any(each in synced for each in self.fingerprints)

    def was_removed(self, entity: Entity) -> bool:
        """Whether its note is deleted or archived, though this session or a newer one wrote it."""
        workspace, layout = self._plan.draft.workspace, self._plan.layout
        lines = [line for line in self._applied_since if review.is_about(line, entity)]
        linked = (link for line in lines for link in links_in_text(line))
        notes = filter(None, (links.target_of(workspace, self.path, link) for link in linked))
        return bool(lines) and all(map(layout.is_archived, notes))

    @cached_property
    def _applied_since(self) -> list[str]:
        """The steps of this session, and of its project's newer ones."""
        workspace, manifest = self._plan.draft.workspace, self._manifest
        lines = []
        for path in workspace.files_with(Role.DIGEST):
            front = workspace.front(path)
            ended = instant_if_any(front.text("ended_at"))
            is_newer = ended is not None and ended > instant(manifest.ended_at)
            is_of_project = slug(front.text("project")) == slug(manifest.project or "")
            if path == self.path or (is_newer and is_of_project):
                lines += NoteFile(path, workspace.text(path).decode()).body(_APPLIED)
        return lines

    def _open(self, path: str, project: str) -> NoteFile:
        manifest, date = self._manifest, self._manifest.ended_at[:10]
        fields: dict[str, Value] = {
            "type": "session",
            "session_id": manifest.session_id,
            "status": "draft",
        }
        fields |= {"project": project, "mode": manifest.mode, "cwd": manifest.cwd or ""}
        fields |= {"started_at": manifest.started_at or "", "ended_at": manifest.ended_at}
        fields |= {
            "created": date,
            "updated": date,
            "tags": list(filter(None, ("session", slug(project)))),
        }
        present = {key: value for key, value in fields.items() if value}
        title = f"# {date} {session_name(manifest.session_id)}"
        return self._plan.open(path) or NoteFile.new(self._plan.show(path), present, title)

    def write_draft(self, project: str, steps: Sequence[Step], previews: Sequence[str]) -> None:
        note = self._open(self.draft_path, project)
        self._summarise(note, prose.paragraphs(self._manifest.summary))
        lines = []
        for step, preview in zip(steps, previews, strict=True):
            name = f"`{self._plan.layout.relative(step.path)}`"
            lines.append(review.step_line(step, name, self._reason(step)))
            lines += review.quoted(preview.splitlines())
        note.replace_own(_PROPOSED, lines, _is_proposal)
        note.append(_INSTRUCTIONS, prose.not_among([_HOW_TO_APPLY], note.lines))
        self._plan.save(self.draft_path, note)

    def file(self, project: str, steps: Sequence[Step], linker: Linker) -> None:
        """What a reviewer added to the draft stays in the digest."""
        plan = self._plan
        if plan.text(self.draft_path) is not None and plan.text(self.path) is None:
            plan.move(self.draft_path, self.path)
        elif plan.text(self.draft_path) is not None:
            plan.remarks.append(f"{plan.show(self.draft_path)} is applied now, and can be deleted.")
        note = self._open(self.path, project)
        for heading in (_PROPOSED, _INSTRUCTIONS):
            note.replace_own(heading, [], _is_proposal)
            note.drop_if_empty(heading)
        note.set("status", APPLIED)
        note.set("applied_at", plan.now)
        note.extend(SYNCED, self.fingerprints[:1])
        self._extend_to_new_end(note)
        self._summarise(
            note,
            [linker.linked(each, self.path) for each in prose.paragraphs(self._manifest.summary)],
        )
        applied = (step for step in steps if step.is_applied)
        done = [review.step_line(s, linker.link(s.path, s.entity.title)) for s in applied]
        _add(note, _APPLIED, done)
        unused = review.list_for_review(note, steps, list(map(self._reason, steps)), _after(REVIEW))
        note.append(_NOT_APPLIED, unused, _after(_NOT_APPLIED))
        _add(note, _NOT_APPLIED, [f"- {prose.line(remark)}" for remark in plan.remarks])
        self._add_git_work(note, self._manifest.git or GitWork())
        plan.save(self.path, note, self._manifest.ended_at[:10])

    def _extend_to_new_end(self, note: NoteFile) -> None:
        ended = instant_if_any(note.front.text("ended_at"))
        if ended is None or ended < instant(self._manifest.ended_at):
            note.set("ended_at", self._manifest.ended_at)

    def _add_git_work(self, note: NoteFile, work: GitWork) -> None:
        commits = (f"- {prose.label(c.sha)} {prose.label(c.subject)}" for c in work.commits)
        _add(note, COMMITS, [line.rstrip() for line in commits])
        for heading, files in ((_CHANGED, work.files_changed), (_UNCOMMITTED, work.uncommitted)):
            # The project may be the vault itself.
            shared = (each for each in files if each.strip() and each not in self._private)
            _add(note, heading, [f"- {prose.code(each)}" for each in shared])

    def observe(self) -> None:
        note = self._plan.open(self.path)
        assert note is not None
        if note.section(_HYGIENE) is None:
            note.append(_HYGIENE, observations(self._plan, self._private))
        self._plan.save(self.path, note)

    def _summarise(self, note: NoteFile, paragraphs: list[str]) -> None:
        for paragraph in prose.not_among(paragraphs, note.lines):
            note.append(_SUMMARY, [paragraph])

    def _reason(self, step: Step) -> str:
        return review.held_because(self._plan.layout, step, self._private)


def _after(heading: str) -> Sequence[str]:
    return _ORDER[_ORDER.index(heading) + 1 :]


def _add(note: NoteFile, heading: str, lines: Sequence[str]) -> None:
    note.append(heading, prose.not_among(lines, note.body(heading)), _after(heading))


def _is_proposal(line: str) -> bool:
    return line == _HOW_TO_APPLY or review.is_quoted(line) or bool(STEP_LINE.fullmatch(line))
