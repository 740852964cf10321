"""Writing an entity's note, and its entry in that note's session log."""

from mnemo.features.vault.presets.sync import logbook, names
from mnemo.features.vault.presets.sync.logbook import (
    BLOCKERS,
    DUE,
    NEXT_STEPS,
    PARENT,
    ROLE,
    STATUS,
)
from mnemo.features.vault.presets.sync.manifest import Entity, Manifest
from mnemo.features.vault.presets.sync.mentions import Linker
from mnemo.features.vault.presets.sync.newnotes import NoteStarter, append_only_lists, descriptions
from mnemo.features.vault.presets.sync.reconcile import Reconciler
from mnemo.features.vault.presets.sync.sessions import Sessions, session_name
from mnemo.features.vault.presets.sync.standing import SessionFacts, field_of
from mnemo.features.vault.presets.sync.steps import Action, Step
from mnemo.features.vault.presets.sync.templates.library import Templates
from mnemo.features.vault.presets.sync.vocabulary import first_status
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import Moment, parse_time
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan


def _replacing_lists(entity: Entity) -> dict[str, list[str]]:
    """Return, by heading, the entity's blockers and next steps, which replace the note's old ones.

    An empty list clears the note's list, so only one that the manifest omits is left out.
    """
    lists = {}
    if "blockers" in entity.model_fields_set:
        lists[BLOCKERS] = _distinct_lines(entity.blockers)
    if "next_steps" in entity.model_fields_set:
        lists[NEXT_STEPS] = _distinct_lines(entity.next_steps)
    return lists


def _distinct_lines(texts: list[str]) -> list[str]:
    """Make one safe line of each text, and drop the blank and repeated ones."""
    return prose.new_blocks(map(prose.escaped_line, texts), ())


def _as_prose(text: str) -> str:
    """Put `Summary:` before free text that looks like logged data, such as `Status: done.`

    Otherwise the next sync would read it back from the Session Log as the note's status.
    """
    if logbook.is_statement(text):
        return f"Summary: {text}"
    return text


class NoteWriter:
    """Applies a session's steps to their notes."""

    def __init__(
        self,
        plan: Plan,
        manifest: Manifest,
        reconciler: Reconciler,
        linker: Linker,
        templates: Templates,
    ) -> None:
        """Prepare to write what `manifest`, an agent's report of one work session, says into notes.

        `reconciler` finds the note for a name, such as a parent plan's, and `linker` writes
        wikilinks.
        """
        self._plan = plan
        self._manifest = manifest
        self._reconciler = reconciler
        self._linker = linker
        self._starter = NoteStarter(plan, manifest, linker, templates)
        self._sessions = Sessions(plan.draft.workspace)
        # What the session says is dated by its end, and not by when it is synced.
        self._session_end = Moment(
            parse_time(manifest.ended_at), source=session_name(manifest.session_id)
        )
        # Changes to a note's aliases, parent, due date or role that were not made, since the agent
        # was unsure or the note has no front matter. They are only listed for a person to review.
        self.held: list[Step] = []

    def note_for(self, step: Step) -> NoteFile:
        """Return, unsaved, the new or updated note for one thing that an agent's session reported.

        `step.entity` is that thing, such as a task, and `step.path` is its note. What the session
        said is applied, and added to the note's Session Log. If the agent's confidence is too low
        to change fields such as the due date, that change goes into `held` for a person to review.
        """
        existing = self._plan.open(step.path)
        is_new = existing is None
        note = existing or self._starter.new_note(step, self._project_link(step))
        facts = SessionFacts(self._plan.history, self._sessions, step.path, note, self._session_end)
        # What earlier syncs of this session have logged.
        logged = facts.log.lines_of_session(self._session_end.source)

        log_lines = []
        if is_new:
            log_lines.append(logbook.CREATED)
        else:
            self._move_created_date_back(note, facts)
        log_lines += self._update_status(step, facts, is_new=is_new)

        if note.front_matter.fields and (is_new or step.may_change_fields):
            log_lines += self._update_fields(note, step, facts)
            log_lines += _add_aliases(note, step.entity, logged)
        elif self._would_change_fields(note, step):
            self.held.append(step._replace(action=Action.HOLD_FIELDS))

        log_lines += self._update_lists(step, facts)
        log_lines += self._prose_to_log(note, step, logged, has_changes=bool(log_lines))

        if log_lines:
            facts.log.add(self._session_end, log_lines)
        elif not facts.log.has_entry_at(self._session_end):
            facts.log.add(self._session_end, ["Mentioned."])
        # Tell the user of each value, such as the status, that lost to a later session or edit.
        for fact in facts.overruled:
            self._remark(step, f"kept its {fact.lower()}, on a word newer than this session")
        return note

    def _move_created_date_back(self, note: NoteFile, facts: SessionFacts) -> None:
        """Move `created` back if this session is older than the one that created the note."""
        first_day = min((moment.day for moment in facts.log.moments), default="")
        # Only if a sync created the note, and nobody has changed that date since.
        if note.front_matter.text("session_id") and note.front_matter.text("created") == first_day:
            note.set("created", min(first_day, self._session_end.day))

    def _update_status(self, step: Step, facts: SessionFacts, *, is_new: bool) -> list[str]:
        """Apply the status that the step states, or else assume one. Return the lines to log."""
        if step.status:
            return facts.apply_field(STATUS, step.status)
        if assumed := first_status(step.entity, self._manifest.mode):
            return facts.assume_status(assumed, is_new=is_new)
        return []

    def _update_fields(self, note: NoteFile, step: Step, facts: SessionFacts) -> list[str]:
        """Set a note's parent, due date and role (`Gas fitter`) to what the session reported.

        `step` holds that report for this note. These values compete with other sessions' and with
        hand edits, so `facts` applies each unless a newer one is logged. Return the lines for the
        note's Session Log. The project is only filled in if missing, so it needs no such history.
        """
        if not note.front_matter.text("project"):
            project_link = self._project_link(step)
            if project_link:
                note.set("project", project_link)
        former_roles = list(field_of(note, ROLE))
        for statement in facts.log.statements(ROLE):
            former_roles += statement.values
        log_lines = []
        for fact, value in self._field_values(step).items():
            log_lines += facts.apply_field(fact, value)
        _update_opening_role(note, former_roles)
        return log_lines

    def _update_lists(self, step: Step, facts: SessionFacts) -> list[str]:
        """Apply the step's blockers and next steps, and return the lines to log."""
        log_lines = []
        for heading, items in _replacing_lists(step.entity).items():
            linked_items = [self._linker.with_mentions_linked(item, step.path) for item in items]
            log_lines += facts.apply_list(heading, linked_items)
        return log_lines

    def _would_change_fields(self, note: NoteFile, step: Step) -> bool:
        """Tell whether the step gives an alias, parent, due date or role that the note lacks."""
        known_aliases = set(map(slug, note.front_matter.values("aliases")))
        if not known_aliases.issuperset(map(slug, step.entity.aliases)):
            return True
        for fact, value in self._field_values(step).items():
            present = logbook.comparable_values(field_of(note, fact))
            if present != logbook.comparable_values([value]):
                return True
        return False

    def _project_link(self, step: Step) -> str:
        """Return a link to the page of the step's project, or "" if the note needs none."""
        if not step.project or step.entity.type == "project":
            return ""
        return self._linker.link(self._reconciler.project_page(step.project), step.project)

    def _field_values(self, step: Step) -> dict[str, str]:
        """Return the parent, due date and role that the step gives, as front matter holds them."""
        entity = step.entity
        parent = names.in_logged_field(entity.parent or "")
        if parent:
            parent_path = self._reconciler.note_named(parent)
            if parent_path:
                parent = self._linker.link(parent_path, parent)
            else:
                self._remark(step, f"its parent “{parent}” is not one note, so it is kept as text")
        values = {PARENT: parent, DUE: entity.due, ROLE: names.in_logged_field(entity.role or "")}
        return {fact: value for fact, value in values.items() if value}

    def _prose_to_log(
        self, note: NoteFile, step: Step, logged: list[str], *, has_changes: bool
    ) -> list[str]:
        """Return free text, such as a task's description, for a session's entry in a note's log.

        `step` holds what the session reported about this note. Text is left out if the note has it,
        or an earlier sync of this session `logged` it. `has_changes` means that the entry already
        has lines such as `Status: done.`
        """
        texts = _texts_missing_from(note, step)
        has_anything_to_say = has_changes or texts or logged
        # A project's page logs the summary of every session on it. Any other note gets the summary
        # only if its entry would otherwise be empty.
        if step.entity.type == "project" or not has_anything_to_say:
            texts += prose.paragraphs(self._manifest.summary)[:1]
        new_texts = prose.new_blocks(map(_as_prose, texts), logged)
        return [self._linker.with_mentions_linked(text, step.path) for text in new_texts]

    def _remark(self, step: Step, remark: str) -> None:
        """Tell the user something about the step's note.

        It is named by title, since remarks go into the digest and the note may be private.
        """
        self._plan.remarks.append(f"“{names.one_line(step.entity.title)}”: {remark}.")


def _update_opening_role(note: NoteFile, former_roles: list[str]) -> None:
    """Bring up to date the opening of a note that a sync began with nothing but a role."""
    role, sections = field_of(note, ROLE), note.sections()
    if not (role and sections and note.front_matter.text("session_id")):
        return
    outdated = set(logbook.comparable_values(former_roles)) - set(logbook.comparable_values(role))
    lines = note.lines
    for at in range(sections[0].start, sections[0].own_end):
        if lines[at].strip():
            if logbook.comparable_value(lines[at]) in outdated:
                note.splice(at, at + 1, role)
            return


def _add_aliases(note: NoteFile, entity: Entity, logged: list[str]) -> list[str]:
    """Add the entity's new aliases to the note's front matter, and return the lines to log.

    `logged` has the lines that earlier syncs of this session wrote in the note's log.
    """
    known_aliases = set(map(slug, note.front_matter.values("aliases")))
    log_lines = []
    for alias in map(names.in_field, entity.aliases):
        if slug(alias) in known_aliases:
            continue
        # One that this session has logged before is missing because a person removed it.
        line = f"Alias: {names.in_markdown(alias)}"
        if prose.new_blocks([line], logged):
            note.extend("aliases", [alias], slug)
            log_lines.append(line)
    return log_lines


def _texts_missing_from(note: NoteFile, step: Step) -> list[str]:
    """Return what an agent reported about a task, person or the like that its `note` lacks.

    `step.entity` is that report. The result has its description, list items such as
    `Files touched: kiln.py`, and any status or project that the note has no field for. A sync never
    rewrites an existing note's prose, so these texts go into its Session Log.
    """
    entity = step.entity
    texts = prose.new_blocks(descriptions(entity), note.lines)
    for heading, items in append_only_lists(entity).items():
        for item in prose.new_blocks(items, note.lines):
            texts.append(f"{heading}: {item}")
    # The step has no status if the entity's type has none, as for a person.
    if entity.status and not step.status:
        texts.append(f"Reported status: {prose.escaped_line(entity.status)}")
    # Likewise, it has no project if notes of this type are not kept in a project's folder.
    if entity.project and not step.project and entity.type != "project":
        texts.append(f"Project: {prose.label(entity.project)}")
    return texts
