"""Writing an entity's note, and its entry in that note's session log."""

from mnemo.edit.yamltext import Value
from mnemo.presets.sync import logbook
from mnemo.presets.sync.logbook import BLOCKERS, DUE, NEXT_STEPS, PARENT, ROLE, STATUS
from mnemo.presets.sync.manifest import Entity, Manifest
from mnemo.presets.sync.mentions import Linker
from mnemo.presets.sync.reconcile import FIELD_THRESHOLD, HOLD_FIELDS, Reconciler, Step
from mnemo.presets.sync.sessions import Sessions, session_name
from mnemo.presets.sync.standing import SessionFacts, field_of
from mnemo.presets.sync.vocabulary import first_status
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.moments import Moment, instant
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan


def _descriptions(entity: Entity) -> list[str]:
    texts = (entity.summary, entity.description)
    return [paragraph for text in texts for paragraph in prose.paragraphs(text or "")]


def _records(entity: Entity) -> dict[str, list[str]]:
    """The lists that only grow."""
    lists = {
        "Rationale": prose.paragraphs(entity.rationale or ""),
        "Alternatives considered": list(map(prose.line, entity.alternatives_considered)),
        "Files touched": [prose.code(each) for each in entity.files_touched if each.strip()],
        "Not known": list(map(prose.line, entity.gaps)),
    }
    return {heading: list(filter(None, items)) for heading, items in lists.items() if any(items)}


def _stated_lists(entity: Entity) -> dict[str, list[str]]:
    """The lists that say how things stand. An empty one is a statement too."""
    lists = {"blockers": (BLOCKERS, entity.blockers), "next_steps": (NEXT_STEPS, entity.next_steps)}
    return {
        heading: prose.not_among(map(prose.line, items), ())
        for field, (heading, items) in lists.items()
        if field in entity.model_fields_set
    }


def _as_prose(text: str) -> str:
    return f"Summary: {text}" if logbook.is_statement(text) else text


class Writer:
    def __init__(
        self, plan: Plan, manifest: Manifest, reconciler: Reconciler, linker: Linker
    ) -> None:
        self._plan, self._manifest = plan, manifest
        self._reconciler, self._linker = reconciler, linker
        self._sessions = Sessions(plan.draft.workspace)
        self._now = Moment(instant(manifest.ended_at), source=session_name(manifest.session_id))
        # For each note that was updated without its fields, a step that waits for review.
        self.held: list[Step] = []

    def note_for(self, step: Step) -> NoteFile:
        existing = self._plan.open(step.path)
        note = existing or self._created(step)
        facts = SessionFacts(self._plan.history, self._sessions, step.path, note, self._now)
        logged = facts.log.bullets_of(self._now.source)
        if existing:
            self._backdate(note, facts)
        news = [] if existing else [logbook.CREATED]
        news += self._status(step, facts, is_new=not existing)
        if note.front.fields and (not existing or step.entity.confidence >= FIELD_THRESHOLD):
            news += self._fields(note, step, facts, logged)
        elif self._has_other_fields(note, step):
            self.held.append(step._replace(action=HOLD_FIELDS))
        for heading, items in _stated_lists(step.entity).items():
            linked = [self._linker.linked(each, step.path) for each in items]
            news += facts.state_list(heading, linked)
        words = self._words(note, step)
        if step.entity.type == "project" or not (news or words or logged):
            words += prose.paragraphs(self._manifest.summary)[:1]
        fresh = prose.not_among(map(_as_prose, words), logged)
        news += (self._linker.linked(each, step.path) for each in fresh)
        if news or not facts.log.has_moment(self._now):
            facts.log.add(self._now, news or ["Mentioned."])
        for fact in facts.overruled:
            self._remark(step, f"kept its {fact.lower()}, on a word newer than this session")
        return note

    def _created(self, step: Step) -> NoteFile:
        entity, title = step.entity, prose.title(step.entity.title)
        status = step.status or first_status(entity, self._manifest.mode)
        fields: dict[str, Value] = {"type": entity.type, "title": title, "status": status}
        fields |= {"created": self._now.day, "updated": self._now.day}
        fields["project"] = self._project(step)
        fields["tags"] = list(filter(None, (entity.type, slug(step.project))))
        fields["session_id"] = self._manifest.session_id
        blocks = _descriptions(entity) or prose.paragraphs(entity.role or "")
        for heading, items in _records(entity).items():
            blocks += [f"## {heading}", "\n".join(f"- {item}" for item in items)]
        body = self._linker.linked("\n\n".join(blocks), step.path)
        present = {key: value for key, value in fields.items() if value}
        note = NoteFile.new(self._plan.show(step.path), present, f"# {prose.line(title)}", body)
        if step.is_stub:
            note.set_source("auto_extracted", "true")
        return note

    def _backdate(self, note: NoteFile, facts: SessionFacts) -> None:
        """A note that a session created dates from its earliest session."""
        first_day = min((each.day for each in facts.log.moments), default="")
        if note.front.text("session_id") and note.front.text("created") == first_day:
            note.set("created", min(first_day, self._now.day))

    def _status(self, step: Step, facts: SessionFacts, *, is_new: bool) -> list[str]:
        if step.status:
            return facts.state_field(STATUS, step.status)
        assumed = first_status(step.entity, self._manifest.mode)
        return facts.assume_status(assumed, is_new=is_new) if assumed else []

    def _fields(
        self, note: NoteFile, step: Step, facts: SessionFacts, logged: list[str]
    ) -> list[str]:
        news = []
        if not note.front.text("project") and (project := self._project(step)):
            note.set("project", project)
        for fact, value in self._field_values(step).items():
            news += facts.state_field(fact, value)
        known = set(map(slug, note.front.values("aliases")))
        for alias in map(prose.title, step.entity.aliases):
            # One that this session gave before is missing because a person removed it.
            if slug(alias) not in known and prose.not_among([f"Alias: {alias}"], logged):
                note.extend("aliases", [alias], slug)
                news.append(f"Alias: {prose.line(alias)}")
        return news

    def _has_other_fields(self, note: NoteFile, step: Step) -> bool:
        known = set(map(slug, note.front.values("aliases")))
        return not known.issuperset(map(slug, step.entity.aliases)) or any(
            logbook.gists(field_of(note, fact)) != logbook.gists([value])
            for fact, value in self._field_values(step).items()
        )

    def _project(self, step: Step) -> str:
        if not step.project or step.entity.type == "project":
            return ""
        return self._linker.link(self._reconciler.project_page(step.project), step.project)

    def _field_values(self, step: Step) -> dict[str, str]:
        entity, parent = step.entity, prose.title(step.entity.parent or "")
        if parent and (path := self._reconciler.note_named(parent)):
            parent = self._linker.link(path, parent)
        elif parent:
            self._remark(step, f"its parent “{parent}” is not one note, so it is kept as text")
        given = {PARENT: parent, DUE: entity.due, ROLE: prose.title(entity.role or "")}
        return {fact: value for fact, value in given.items() if value}

    def _words(self, note: NoteFile, step: Step) -> list[str]:
        """The body is its author's, so what is new goes into the log."""
        entity = step.entity
        words = prose.not_among(_descriptions(entity), note.lines)
        for heading, items in _records(entity).items():
            words += (f"{heading}: {item}" for item in prose.not_among(items, note.lines))
        if entity.status and not step.status:
            words.append(f"Reported status: {prose.line(entity.status)}")
        if entity.project and not step.project and entity.type != "project":
            words.append(f"Project: {prose.label(entity.project)}")
        return words

    def _remark(self, step: Step, what: str) -> None:
        """By title, since remarks go into the digest and the note may be private."""
        self._plan.remarks.append(f"“{prose.title(step.entity.title)}”: {what}.")
