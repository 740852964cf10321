"""What a mutation works on: copies of the store and the docs. It does no I/O of its own."""

from collections.abc import Iterable
from functools import cached_property

from mnemo.edit.sections import find_section
from mnemo.edit.textfile import spliced, text_of
from mnemo.edit.transaction import Draft
from mnemo.extract.facts import Section
from mnemo.extract.formats.store import SECTIONS, Json, bare_id
from mnemo.index import names
from mnemo.index.scope import Role
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.refs import Splice
from mnemo.model.text import nfc
from mnemo.model.wording import closest
from mnemo.refs.section_ids import exists_anywhere
from mnemo.store.storefile import open_store


class Edit:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.workspace = draft.workspace

    @cached_property
    def store(self) -> Json:
        return open_store(self._draft)

    @property
    def uses_store(self) -> bool:
        return "store" in vars(self)

    def notify(self, notice: str) -> None:
        self._draft.gate.notices.append(notice)

    def require_section(self, section_id: str) -> None:
        workspace = self.workspace
        if not exists_anywhere(workspace, section_id):
            renamed = [new for _, new in workspace.holders(names.FORMER_IDS, section_id)]
            known = (section.id for section in workspace.store().sections)
            guess = renamed[0] if renamed else closest(section_id, known)
            raise RefusedError(
                f"§{section_id} is not a section of the store or of any doc",
                hint=(f"did you mean §{guess}? " if guess else "") + "`add-section` creates one",
            )

    def key(self, written: str) -> str:
        """The store key for a section that exists, if only as a doc's heading so far."""
        section_id, records = bare_id(written), self.store[SECTIONS]
        if section_id not in records:
            self.require_section(section_id)
            section_id = find_section(self.workspace, section_id, None).id
        return next((key for key in records if nfc(key) == section_id), section_id)

    def record(self, written: str) -> tuple[str, Json]:
        key = self.key(written)
        return key, self.store[SECTIONS].setdefault(key, {})

    def doc(self, written: str) -> str:
        """The repository path of a workspace doc. Nothing else can be reached through it."""
        root = self.workspace.inputs.root
        path = paths.join(root, nfc(written).replace("\\", "/")) if written[:1] != "/" else None
        found = self.workspace.find(path) if path and paths.is_within(path, root) else None
        if (
            found is None
            or Role.LEDGER not in (roles := self.workspace.roles(found.path))
            or Role.STORE in roles
        ):
            raise RefusedError(f"{written} is not one of this workspace's docs")
        return found.path

    def heading(self, path: str, written: str) -> tuple[tuple[Section, ...], int]:
        """A doc's sections, and the index of the one that is meant."""
        target = find_section(self.workspace, bare_id(written), path)
        sections = self.workspace.doc(path).sections
        index = next(i for i, section in enumerate(sections) if section.id == target.id)
        if not sections[index].level:
            raise RefusedError(f"§{target.id} is a paragraph, not a heading")
        return sections, index

    def text(self, path: str) -> bytes:
        return text_of(self._draft.read(path), path)

    def splice(self, path: str, splices: Iterable[Splice]) -> None:
        self._draft.write(path, spliced(self._draft.read(path) or b"", splices, path))


def one_line(value: str, what: str, limit: int | None = None) -> str:
    value = value.strip()
    if not value or len(value.splitlines()) > 1:
        raise RefusedError(f"{what} must be one line that is not empty")
    return within(value, what, limit) if limit else value


def within(value: str, what: str, limit: int) -> str:
    if not value.strip():
        raise RefusedError(f"{what} is empty")
    if len(value) > limit:
        raise RefusedError(
            f"{what} has {len(value)} characters; the limit is {limit}", hint="shorten it"
        )
    return value


def bullets_of(lines: Iterable[str]) -> list[str]:
    """The lines that are not blank, each without its marker. One line's `+ 5 V` keeps its sign."""
    stripped = [text for line in lines if (text := line.strip()) not in ("", "-")]
    is_listed = all(line[:2] == "+ " for line in stripped) and len(stripped) > 1
    markers = ("- ", "* ", "+ ") if is_listed else ("- ", "* ")
    return [line[2:].lstrip() if line[:2] in markers else line for line in stripped]
