"""A session's digest: a draft in `_pending`, and once applied a record in its month's folder."""

import hashlib
import re
from collections.abc import Iterator, Sequence

from mnemo.edit.yamltext import Value
from mnemo.extract.facts import NoteFacts
from mnemo.index import names
from mnemo.index.digests import APPLIED, DRAFTS_FOLDER, is_draft_digest
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.presets.sync import projects
from mnemo.presets.sync.manifest import Manifest
from mnemo.presets.sync.mentions import Linker
from mnemo.presets.sync.notes import session_name
from mnemo.presets.sync.reconcile import AMBIGUOUS, CREATE, SKIP, THRESHOLDS, Step
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import DAY, slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_SUMMARY, _APPLIED, _REVIEW, COMMITS = "Summary", "Applied", "Needs Review", "Commits"
_PROPOSED, _INSTRUCTIONS, _HYGIENE = "Proposed", "Apply Instructions", "Vault Hygiene Observations"
_NOT_APPLIED = "Not Applied"
_HOW_TO_APPLY = (
    "To change a preview, edit the manifest. To apply it, sync again without `--review`."
)
# The fingerprints of the manifests that have been applied.
_SYNCED = "manifests"
_STEP_LINE = re.compile(r"- \*\*[a-z]+\*\* .* · confidence [0-9.]+(?: · .*)?")
# Unlike anything that a reviewer would type, so that their lines are told from these.
_FENCE, _PREVIEW = "  ~~~~~", "  ¦"
_MAX_OBSERVATIONS = 20


class Digest:
    def __init__(self, plan: Plan, manifest: Manifest) -> None:
        self._plan, self._manifest = plan, manifest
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
        content = manifest.model_dump_json(exclude_defaults=True).encode()
        self.fingerprint = f"m{hashlib.sha256(content).hexdigest()[:12]}"
        self.is_synced = self.fingerprint in workspace.front(self.path).values(_SYNCED)

    def _open(self, path: str, project: str) -> NoteFile:
        manifest, date = self._manifest, self._manifest.ended_at[:10]
        fields: dict[str, Value] = {
            "type": "session",
            "session_id": manifest.session_id,
            "status": "draft",
        }
        fields |= {"project": project, "mode": manifest.mode}
        fields |= {"started_at": manifest.started_at or "", "ended_at": manifest.ended_at}
        fields |= {
            "created": date,
            "updated": date,
            "tags": list(filter(None, ("session", slug(project)))),
        }
        present = {key: value for key, value in fields.items() if value}
        title = f"# {date} {session_name(manifest)}"
        return self._plan.open(path) or NoteFile.new(self._plan.show(path), present, title)

    def write_draft(self, project: str, steps: Sequence[Step], previews: Sequence[str]) -> None:
        note = self._open(self.draft_path, project)
        self._summarise(note, prose.paragraphs(self._manifest.summary))
        lines = []
        for step, preview in zip(steps, previews, strict=True):
            lines.append(self._line(step, f"`{self._plan.layout.relative(step.path)}`"))
            shown = (f"{_PREVIEW} {each}".rstrip() for each in preview.splitlines())
            lines += (_FENCE, *shown, _FENCE) if preview else ()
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
        note.extend(_SYNCED, [self.fingerprint])
        self._summarise(
            note,
            [linker.linked(each, self.path) for each in prose.paragraphs(self._manifest.summary)],
        )
        done = (self._line(s, linker.link(s.path, s.entity.title)) for s in steps if s.is_applied)
        note.append(
            _APPLIED, prose.not_among(done, note.lines), before=(_REVIEW, COMMITS, _HYGIENE)
        )
        held = [self._line(s, prose.label(s.entity.title)) for s in steps if not s.is_applied]
        # What this manifest says of an entity replaces what an earlier one left open.
        named = [f"** {step.entity.type} {prose.label(step.entity.title)} · " for step in steps]
        note.replace_own(
            _REVIEW,
            held,
            lambda line: _STEP_LINE.fullmatch(line) and any(each in line for each in named),
            (COMMITS, _HYGIENE),
        )
        note.drop_if_empty(_REVIEW)
        left = (f"- {prose.line(remark)}" for remark in plan.remarks)
        note.append(_NOT_APPLIED, prose.not_among(left, note.lines), before=(COMMITS, _HYGIENE))
        commits = self._manifest.git.commits if self._manifest.git else []
        listed = (
            f"- {prose.label(each.sha)} {prose.label(each.subject)}".rstrip() for each in commits
        )
        note.append(COMMITS, prose.not_among(listed, note.lines), before=(_HYGIENE,))
        plan.save(self.path, note, self._manifest.ended_at[:10])

    def observe(self) -> None:
        """Record what is amiss in the vault. Nothing is repaired."""
        found, note = list(_observations(self._plan)), self._plan.open(self.path)
        assert note is not None
        more = [f"- And {len(found) - _MAX_OBSERVATIONS} more."] * (len(found) > _MAX_OBSERVATIONS)
        if note.section(_HYGIENE) is None:
            note.append(_HYGIENE, [*found[:_MAX_OBSERVATIONS], *more] or ["- None."])
        self._plan.save(self.path, note)

    def _summarise(self, note: NoteFile, paragraphs: list[str]) -> None:
        for paragraph in prose.not_among(paragraphs, note.lines):
            note.append(_SUMMARY, [paragraph])

    def _line(self, step: Step, name: str) -> str:
        parts = [
            f"- **{step.action}** {step.entity.type} {name}",
            f"confidence {step.entity.confidence:g}",
        ]
        return " · ".join(parts + ([] if step.is_applied else [held_because(self._plan, step)]))


def held_because(plan: Plan, step: Step) -> str:
    if step.action in THRESHOLDS:
        verb = "creating" if step.action == CREATE else "updating"
        return f"{verb} needs {THRESHOLDS[step.action]:g}"
    if step.action == SKIP:
        return "an everyday tool gets a note only when a task or decision is about it"
    options = ", ".join(f"`{plan.layout.relative(each)}`" for each in step.candidates)
    return f"it may be {options}" if options and step.action == AMBIGUOUS else "left to a person"


def _is_proposal(line: str) -> bool:
    return (
        line in (_HOW_TO_APPLY, _FENCE)
        or line.startswith(_PREVIEW)
        or bool(_STEP_LINE.fullmatch(line))
    )


def _observations(plan: Plan) -> Iterator[str]:
    workspace, layout = plan.workspace, plan.layout
    for path in workspace.files_with(Role.CURATED):
        front, shown = workspace.front(path), f"`{layout.relative(path)}`"
        if workspace.doc(path).is_empty_note:
            yield f"- {shown} is empty."
        if path in links.unlinked(workspace, links.name_key(path)):
            yield f"- Nothing links to {shown}."
        if front.text("type") and not layout.is_entry_point(path):
            if not front.text("updated"):
                yield f"- {shown} has no `updated` date."
            elif front.text("updated")[:10] < max(_logged_days(workspace.note(path)), default=""):
                yield f"- The `updated` date of {shown} is older than its log."


def _logged_days(note: NoteFacts) -> Iterator[str]:
    return (
        day[0] for each in note.headings if (day := re.match(rf"{DAY}(?=.* — session-)", each.text))
    )
