"""Writing an entity's note, and its entry in that note's session log."""

from collections.abc import Iterator
from datetime import datetime

from mnemo.edit.yamltext import Value
from mnemo.index import names
from mnemo.model import paths
from mnemo.presets.sync.manifest import Entity, Manifest
from mnemo.presets.sync.mentions import Linker
from mnemo.presets.sync.reconcile import FIELD_THRESHOLD, Reconciler, Step
from mnemo.presets.sync.vocabulary import first_status
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_LOG, _BLOCKERS = "Session Log", "Blockers"
_FIELDS = {"aliases", "due", "parent", "role"}


def _descriptions(entity: Entity) -> list[str]:
    texts = (entity.summary, entity.description)
    return [paragraph for text in texts for paragraph in prose.paragraphs(text or "")]


def _lists(entity: Entity) -> dict[str, list[str]]:
    lists = {
        "Rationale": prose.paragraphs(entity.rationale or ""),
        "Alternatives considered": list(map(prose.line, entity.alternatives_considered)),
        _BLOCKERS: list(map(prose.line, entity.blockers)),
        "Next steps": list(map(prose.line, entity.next_steps)),
        "Files touched": [
            f"`{prose.title(each).replace('`', '')}`"
            for each in entity.files_touched
            if each.strip()
        ],
        "Not known": list(map(prose.line, entity.gaps)),
    }
    return {heading: list(filter(None, items)) for heading, items in lists.items() if any(items)}


class Writer:
    def __init__(
        self, plan: Plan, manifest: Manifest, reconciler: Reconciler, linker: Linker
    ) -> None:
        self._plan, self._manifest = plan, manifest
        self._reconciler, self._linker = reconciler, linker
        self._date = manifest.ended_at[:10]
        self._time = f"{self._date} {manifest.ended_at[11:16] or '00:00'}"

    def note_for(self, step: Step) -> NoteFile:
        note = self._plan.open(step.path)
        if note is None:
            note, news = self._created(step), ["Created."]
        else:
            news = list(self._updated(note, step))
        if step.entity.status and not step.status:
            news.append(f"Status: {prose.line(step.entity.status)}")
        if step.entity.project and not step.project and step.entity.type != "project":
            news.append(f"Project: {prose.label(step.entity.project)}")
        if step.entity.type == "project" or not news:
            news += prose.paragraphs(self._manifest.summary)[:1] or ["Mentioned."]
        self._log(note, [self._linker.linked(f"- {each}", step.path) for each in news])
        return note

    def _created(self, step: Step) -> NoteFile:
        entity, title = step.entity, prose.title(step.entity.title)
        status = step.status or first_status(entity, self._manifest.mode)
        fields: dict[str, Value] = {"type": entity.type, "title": title, "status": status}
        fields |= {"created": self._date, "updated": self._date, **self._optional_fields(step)}
        fields["aliases"] = list(map(prose.title, entity.aliases))
        fields["tags"] = list(filter(None, (entity.type, slug(step.project))))
        fields["session_id"] = self._manifest.session_id
        blocks = _descriptions(entity) or prose.paragraphs(entity.role or "")
        for heading, items in _lists(entity).items():
            blocks += [f"## {heading}", "\n".join(f"- {item}" for item in items)]
        body = self._linker.linked("\n\n".join(blocks), step.path)
        present = {key: value for key, value in fields.items() if value}
        note = NoteFile.new(self._plan.show(step.path), present, f"# {prose.line(title)}", body)
        if step.is_stub:
            note.set_source("auto_extracted", "true")
        return note

    def _optional_fields(self, step: Step) -> dict[str, str]:
        entity, fields = step.entity, {}
        if step.project and entity.type != "project":
            fields["project"] = self._linker.link(
                self._reconciler.project_page(step.project), step.project
            )
        if entity.parent and (parent := self._reconciler.note_named(entity.parent)):
            fields["parent"] = self._linker.link(parent, entity.parent)
        elif entity.parent:
            fields["parent"] = name = prose.title(entity.parent)
            self._remark(step, f"its parent “{name}” is not one note, so it is kept as text")
        given = {"due": entity.due, "role": prose.title(entity.role or "")}
        return fields | {key: value for key, value in given.items() if value}

    def _remark(self, step: Step, what: str) -> None:
        self._plan.remarks.append(f"{self._plan.show(step.path)}: {what}.")

    def _updated(self, note: NoteFile, step: Step) -> Iterator[str]:
        """The body is its author's, so what is new goes into the log."""
        entity, front = step.entity, note.front
        was = front.text("status")
        if step.status not in ("", was) and self._is_outdated(note):
            self._plan.remarks.append(f"Left the status of {note.name}: a later session set it.")
        elif step.status not in ("", was):
            if front.fields:
                note.set("status", step.status)
            yield f"Status: {step.status}" + (f" (was {prose.label(was)})." if was else ".")
        if entity.confidence >= FIELD_THRESHOLD and front.fields:
            note.extend("aliases", map(prose.title, entity.aliases), slug)
            yield from self._set_fields(note, step)
        elif given := entity.model_dump(include=_FIELDS, exclude_defaults=True):
            cause = f"a confidence of {FIELD_THRESHOLD}" if front.fields else "front matter"
            shown = "; ".join(f"{key} {value}" for key, value in given.items())
            self._plan.remarks.append(
                f"Left the fields of {note.name}: they need {cause} ({shown})."
            )
        if "blockers" in entity.model_fields_set and not entity.blockers:
            yield from self._unblocked(note, step)
        known = set(map(prose.gist, note.lines))
        yield from prose.not_among(_descriptions(entity), note.lines)
        for heading, items in _lists(entity).items():
            yield from (f"{heading}: {item}" for item in items if prose.gist(item) not in known)

    def _set_fields(self, note: NoteFile, step: Step) -> Iterator[str]:
        for key, value in self._optional_fields(step).items():
            old, new = prose.unlinked(note.front.text(key)), prose.unlinked(value)
            if key == "project":
                if not old:
                    note.set(key, value)
            elif not old or (old != new and not self._is_outdated(note)):
                note.set(key, value)
                was = f" (was {prose.label(old)})" if old else ""
                yield f"{key.title()}: {prose.line(new)}{was}"
            elif old != new:
                self._remark(step, f"left `{key}`, which a later session set, and not “{new}”")

    def _unblocked(self, note: NoteFile, step: Step) -> Iterator[str]:
        """The blockers move from their section into the log."""
        listed = [line for line in note.body(_BLOCKERS) if line.startswith("- ")]
        logged = [line for line in note.lines if line.startswith(f"- {_BLOCKERS}")]
        if not listed and not (logged and logged[-1].startswith(f"- {_BLOCKERS}:")):
            return
        if self._is_outdated(note):
            self._remark(step, "left the blockers, which a later session may have set")
            return
        note.replace_own(_BLOCKERS, [], listed.__contains__)
        note.drop_if_empty(_BLOCKERS)
        yield f"{_BLOCKERS} cleared" + (f": {'; '.join(e[2:] for e in listed)}" if listed else ".")

    def _is_outdated(self, note: NoteFile) -> bool:
        entries = (each.title.partition(" — session-") for each in note.sections())
        return any(self._ended_later(time, name) for time, _, name in entries if name)

    def _ended_later(self, logged: str, name: str) -> bool:
        """The log has each session's local time. Its digest also has the zone."""
        workspace = self._plan.draft.workspace
        for session in (name, f"session-{name}"):
            for digest, _ in workspace.holders(names.SESSIONS, session):
                theirs = _instant(workspace.front(digest).text("ended_at"))
                if theirs and (ours := _instant(self._manifest.ended_at)):
                    return theirs > ours
        return logged[:1].isdigit() and logged[:16] > self._time

    def _log(self, note: NoteFile, bullets: list[str]) -> None:
        """A session has one entry in a note, however often it is synced."""
        name = session_name(self._manifest)
        log = note.require(_LOG)
        entries = (each for each in note.sections() if log.start <= each.heading < log.end)
        entry = next((each for each in entries if each.title.endswith(f" — {name}")), None)
        if entry is None:
            heading = f"{'#' * min(log.level + 1, 6)} {self._time} — {name}"
            note.insert(log.end, [heading, *bullets])
        elif new := prose.not_among(bullets, note.lines[entry.start : entry.end]):
            note.insert(entry.end, new)


def _instant(text: str) -> datetime | None:
    """None for a time that names no zone."""
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    return time if time.tzinfo else None


def session_name(manifest: Manifest) -> str:
    return f"session-{paths.portable_stem(manifest.session_id).removeprefix('session-')}"
