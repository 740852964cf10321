"""A session's digest: a draft in `_pending`, and once applied a record in its month's folder."""

from collections.abc import Container, Sequence
from functools import cached_property

from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.digests.filing import APPLIED, DRAFTS_FOLDER, is_draft_digest
from mnemo.features.digests.names import SESSIONS
from mnemo.features.vault import links
from mnemo.features.vault.presets.sync import names, projects, review
from mnemo.features.vault.presets.sync.hygiene import observations
from mnemo.features.vault.presets.sync.manifest import Entity, GitWork, Manifest
from mnemo.features.vault.presets.sync.mentions import Linker
from mnemo.features.vault.presets.sync.sessions import SYNCED, fingerprints, session_name
from mnemo.features.vault.presets.sync.standing import items_of
from mnemo.features.vault.presets.sync.steplines import REVIEW, STEP_LINE
from mnemo.features.vault.presets.sync.steps import Step
from mnemo.features.vault.presets.sync.templates import sections
from mnemo.features.vault.presets.sync.templates.library import Content, Templates
from mnemo.features.vault.presets.sync.templates.placeholders import Filling, words
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import parse_time, parse_time_or_none
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import links_in_text
from mnemo.rewriting.yamltext import Value

# The headings of a filed digest.
_SUMMARY = "Summary"
_APPLIED = "Applied"
_NOT_APPLIED = "Not Applied"
COMMITS = "Commits"
_CHANGED = "Files Changed"
_UNCOMMITTED = "Left Uncommitted"
_HYGIENE = "Vault Hygiene Observations"
_ORDER = (_SUMMARY, _APPLIED, REVIEW, _NOT_APPLIED, COMMITS, _CHANGED, _UNCOMMITTED, _HYGIENE)

_TEMPLATE = "session-digest"
# No template's default may stand in these fields.
_SET_BY_SYNCS = ("applied_at", SYNCED, review.HELD, review.ACCEPTED, "id")

# What only a draft has.
_PROPOSED = "Proposed"
_INSTRUCTIONS = "Apply Instructions"
_HOW_TO_APPLY = (
    "To change a preview, edit the manifest. To apply it, sync again without `--review`."
)


class Digest:
    """The note that records what one session's syncs did. It may not exist yet."""

    def __init__(
        self, plan: Plan, manifest: Manifest, private: Container[str], templates: Templates
    ) -> None:
        """Locate the digest, the note that records a session's syncs, and its draft for review.

        `manifest` is the agent's JSON report of the session. `is_synced` tells whether this very
        report has already been written into the vault. The `private` paths are notes that are not
        committed, which the digest must not name.
        """
        self._plan = plan
        self._manifest = manifest
        self._private = private
        self._templates = templates
        self.draft_path = self._find_path(is_draft=True)
        self.path = self._find_path(is_draft=False)
        # The manifest's hash in today's form and in an older mnemo's. The digest may hold either.
        self.fingerprints = fingerprints(manifest)
        self.front_matter = plan.workspace.front_matter(self.path)
        already_applied = self.front_matter.values(SYNCED)
        self.is_synced = any(fingerprint in already_applied for fingerprint in self.fingerprints)

    def _find_path(self, *, is_draft: bool) -> str:
        """Return the path of the session's draft or filed digest, or else where a new one goes."""
        workspace, manifest = self._plan.workspace, self._manifest
        for path, _ in workspace.files_defining(SESSIONS, manifest.session_id.strip()):
            if is_draft_digest(workspace, path) == is_draft:
                return path
        month = manifest.ended_at[:7]
        folder = DRAFTS_FOLDER if is_draft else month
        return self._plan.layout.path(f"{projects.SESSIONS}/{folder}/{_file_name(manifest)}")

    def lists_for_review(self, entity: Entity) -> bool:
        """Tell whether the filed digest, as planned so far, has the entity under "Needs Review"."""
        note = self._plan.open(self.path)
        return note is not None and any(review.is_about(line, entity) for line in note.body(REVIEW))

    def was_removed(self, entity: Entity) -> bool:
        """Tell whether a person has deleted, renamed or archived the note synced for this entity.

        If so, the sync must not create it again. The evidence is the "Applied" lines of this
        session's digest and of newer ones: they list the entity, but none links to a live note.
        """
        workspace = self._plan.draft.workspace
        lines = [
            line
            for line in self._applied_lines_from_this_session_on
            if review.is_about(line, entity)
        ]
        if not lines:
            return False
        for line in lines:
            for link in links_in_text(line):
                note = links.target_of(workspace, self.path, link)
                if note and not self._plan.layout.is_archived(note):
                    return False
        return True

    @cached_property
    def _applied_lines_from_this_session_on(self) -> list[str]:
        """The lines that list the notes written by this session, and by its project's later ones.

        Each session's record (its digest) has them under "Applied":
        `- **create** task [[Fire]] ...`. A broken link there shows that a person removed the note,
        so it is not created again. Later sessions count so that an old one, synced late, does not
        bring back a note that they wrote.
        """
        workspace, manifest = self._plan.draft.workspace, self._manifest
        lines = []
        for path in workspace.files_with(Role.DIGEST):
            front = workspace.front_matter(path)
            ended = parse_time_or_none(front.text("ended_at"))
            is_newer = ended is not None and ended > parse_time(manifest.ended_at)
            is_of_project = slug(front.text("project")) == slug(manifest.project or "")
            if path == self.path or (is_newer and is_of_project):
                lines += NoteFile(path, workspace.text(path).decode()).body(_APPLIED)
        return lines

    def _open_or_create(self, path: str, project: str, summary: list[str]) -> NoteFile:
        """Return the digest at `path`, or else a new draft, from the vault's template if any."""
        if existing := self._plan.open(path):
            return existing
        manifest = self._manifest
        tags = ["session"]
        if slug(project):
            tags.append(slug(project))
        fields: dict[str, Value] = {
            "type": "session",
            "session_id": manifest.session_id,
            "status": "draft",
            "project": project,
            "mode": manifest.mode,
            "cwd": manifest.cwd or "",
            "started_at": manifest.started_at or "",
            "ended_at": manifest.ended_at,
            "created": manifest.end_day,
            "updated": manifest.end_day,
            "tags": tags,
        }
        title = f"{manifest.end_day} {session_name(manifest.session_id)}"
        fillings = {
            "title": words(title),
            "project-slug": words(slug(project)),
            "summary": Filling(names.in_field(manifest.summary), summary),
        }
        own_fields = fields | dict.fromkeys(_SET_BY_SYNCS, "")
        content = Content(f"# {title}", own_fields, fillings, (*_ORDER, _PROPOSED, _INSTRUCTIONS))
        if started := self._templates.start(path, [_TEMPLATE], content):
            if "summary" not in started.filled_names:
                sections.add_opening(started.note, summary)
            return started.note
        filled_fields = {key: value for key, value in fields.items() if value}
        return NoteFile.new(self._plan.show(path), filled_fields, content.heading)

    def write_draft(self, project: str, steps: Sequence[Step], previews: Sequence[str]) -> None:
        """Write the draft for a person to review: each step, with a preview of its text."""
        summary = prose.paragraphs(self._manifest.summary)
        note = self._open_or_create(self.draft_path, project, summary)
        _add_to_summary(note, summary)
        lines = []
        for step, preview in zip(steps, previews, strict=True):
            name = f"`{self._plan.layout.relative(step.path)}`"
            lines.append(review.step_line(step, name, self._reason_held(step)))
            lines += review.quoted(preview.splitlines())
        note.replace_generated(_PROPOSED, lines, _is_generated_draft_line)
        note.append(_INSTRUCTIONS, prose.new_blocks([_HOW_TO_APPLY], note.lines))
        self._plan.save(self.draft_path, note)

    def write_filed(self, project: str, steps: Sequence[Step], linker: Linker) -> None:
        """Write the note that records an applied sync: its summary, steps and commits.

        If the session has such a digest already, add to it. A draft from `--review` becomes the
        digest and loses its previews, but what a reviewer added to it stays.
        """
        self._promote_draft()
        paragraphs = prose.paragraphs(self._manifest.summary)
        summary = [linker.with_mentions_linked(text, self.path) for text in paragraphs]
        note = self._open_or_create(self.path, project, summary)
        for heading in (_PROPOSED, _INSTRUCTIONS):
            note.replace_generated(heading, [], _is_generated_draft_line)
            note.drop_if_empty(heading)
        self._mark_applied(note)
        _add_to_summary(note, summary)
        self._add_steps(note, steps, linker)
        self._add_git_work(note, self._manifest.git or GitWork())
        self._plan.save(self.path, note, self._manifest.end_day)

    def _promote_draft(self) -> None:
        """Move the session's draft to the filed digest's path, unless a digest is there already."""
        plan = self._plan
        if plan.text(self.draft_path) is None:
            return
        if plan.text(self.path) is None:
            plan.move(self.draft_path, self.path)
        else:
            plan.remarks.append(f"{plan.show(self.draft_path)} is applied now, and can be deleted.")

    def _mark_applied(self, note: NoteFile) -> None:
        """Record in the digest's front matter that this manifest is applied."""
        note.set("status", APPLIED)
        note.set("applied_at", self._plan.now)
        note.extend(SYNCED, [self.fingerprints.current])
        # A session that is continued ends later than its digest says.
        recorded_end = parse_time_or_none(note.front_matter.text("ended_at"))
        if recorded_end is None or recorded_end < parse_time(self._manifest.ended_at):
            note.set("ended_at", self._manifest.ended_at)

    def _add_steps(self, note: NoteFile, steps: Sequence[Step], linker: Linker) -> None:
        """Write in `note`, the session's record, what the sync did and what it left to a person.

        Each step is one action on one note, such as creating the task "Fire the kiln". It goes
        under "Applied" if it was carried out, and otherwise under "Needs Review" with the reason.
        """
        applied_lines = []
        for step in steps:
            if step.is_applied:
                link = linker.link(step.path, step.entity.title)
                applied_lines.append(review.step_line(step, link))
        _add_new_lines(note, _APPLIED, applied_lines)

        reasons = [self._reason_held(step) for step in steps]
        # This rewrites "Needs Review", replacing an earlier sync's items about the same notes. What
        # only those items said, such as a due date, is kept under "Not Applied" so it is not lost.
        displaced_fields = review.list_for_review(note, steps, reasons, _headings_after(REVIEW))
        note.append(_NOT_APPLIED, displaced_fields, _headings_after(_NOT_APPLIED))

    def _add_git_work(self, note: NoteFile, work: GitWork) -> None:
        """List in the digest the session's commits, and its changed and uncommitted files."""
        commit_lines = []
        for commit in work.commits:
            line = f"- {prose.label(commit.sha)} {names.in_markdown(commit.subject)}"
            commit_lines.append(line.rstrip())
        _add_new_lines(note, COMMITS, commit_lines)

        for heading, files in ((_CHANGED, work.files_changed), (_UNCOMMITTED, work.uncommitted)):
            file_lines = []
            for path in files:
                # The project may be the vault itself, so its files may be private notes.
                if path.strip() and path not in self._private:
                    file_lines.append(f"- {prose.code(path)}")
            _add_new_lines(note, heading, file_lines)

    def add_observations(self) -> None:
        """Add to the digest the remarks and, once, the empty, unlinked or misdated notes."""
        note = self._plan.open(self.path)
        assert note is not None
        remarks = [f"- {names.in_markdown(remark)}" for remark in self._plan.remarks]
        _add_new_lines(note, _NOT_APPLIED, remarks)
        if not items_of(note, _HYGIENE):
            note.append(_HYGIENE, observations(self._plan, self._private))
        self._plan.save(self.path, note)

    def _reason_held(self, step: Step) -> str:
        return review.held_because(self._plan.layout, step, self._private)


def _file_name(manifest: Manifest) -> str:
    """Name a new digest after its session's end and id, as in `2026-05-26-1730-s-1.md`."""
    hour_and_minute = manifest.ended_at[11:16].replace(":", "") or "0000"
    return f"{manifest.end_day}-{hour_and_minute}-{paths.portable_stem(manifest.session_id)}.md"


def _headings_after(heading: str) -> Sequence[str]:
    """Return the headings that come after this one in a digest."""
    return _ORDER[_ORDER.index(heading) + 1 :]


def _add_to_summary(note: NoteFile, paragraphs: list[str]) -> None:
    """Add to a digest's summary the paragraphs that the digest does not have yet."""
    for paragraph in prose.new_blocks(paragraphs, note.lines):
        note.append(_SUMMARY, [paragraph], _headings_after(_SUMMARY))


def _add_new_lines(note: NoteFile, heading: str, lines: Sequence[str]) -> None:
    """Add to a digest's section the lines that it lacks, creating the section in its place."""
    new_lines = prose.new_blocks(lines, note.body(heading))
    note.append(heading, new_lines, _headings_after(heading))


def _is_generated_draft_line(line: str) -> bool:
    """Tell whether mnemo wrote this line of a draft, rather than a reviewer."""
    return line == _HOW_TO_APPLY or review.is_quoted(line) or bool(STEP_LINE.fullmatch(line))
