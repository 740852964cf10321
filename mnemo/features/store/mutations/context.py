"""What a mutation works on: copies of the store and the docs. It does no I/O of its own."""

import re
from collections.abc import Iterable
from functools import cached_property

from mnemo.core.edit.textfile import text_of, with_splices_in_own_encoding
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import Section
from mnemo.core.model.refs import Splice
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import closest
from mnemo.core.model.text import nfc
from mnemo.features.sections.ids import exists_anywhere
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.renaming import find_section
from mnemo.features.store.loading import BINDINGS_VERSION, SECTIONS, Json, version_of
from mnemo.features.store.mutations.registry import Subject
from mnemo.features.store.names import FORMER_IDS, store_in
from mnemo.features.store.storefile import open_store, set_field

_INSTEAD_OF_THE_PAGE = (
    "leave out `doc` (--doc) to change the store; there, a section's text is set by "
    "`set-section-intent` or `set-section-rationale`, and its references by "
    "`set-section-impact-scope`"
)


class Edit:
    """The store and the docs as one mutation sees them. Its changes go into a draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.workspace = draft.workspace

    @cached_property
    def store(self) -> Json:
        return open_store(self._draft)

    @property
    def uses_store(self) -> bool:
        """Tell whether the mutation has opened the store, which must then be saved."""
        # `cached_property` puts `store` into the instance's dict when it is first read.
        return "store" in vars(self)

    @property
    def is_later_store(self) -> bool:
        """Tell whether the store has the form with `bindings`, which starts at version 5."""
        return version_of(self.store) >= BINDINGS_VERSION

    def require_later_store(self, what: str) -> None:
        """Refuse `what`, such as a binding's kind, if the store's version has no place for it."""
        if not self.is_later_store:
            raise RefusedError(
                f"{what} needs a store of version {BINDINGS_VERSION} or later, "
                f"and this one has version {version_of(self.store)}"
            )

    def notify(self, notice: str) -> None:
        """Queue a notice, which is shown to the user once the command has run."""
        self._draft.gate.notices.append(notice)

    def require_section(self, section_id: str) -> None:
        """Refuse an id that no section has, suggesting its new id or a similar one."""
        workspace = self.workspace
        if exists_anywhere(workspace, section_id):
            return
        new_ids = [new for _, new in workspace.files_defining(FORMER_IDS, section_id)]
        if new_ids:
            guess: str | None = new_ids[0]
        else:
            guess = closest(section_id, [section.id for section in store_in(workspace).sections])
        hint = "`add-section` creates one"
        if guess:
            hint = f"did you mean §{guess}? {hint}"
        raise RefusedError(f"§{section_id} is not a section of the store or of any doc", hint=hint)

    def key(self, written: str) -> str:
        """Return the key in the store's `sections` for an id that a user typed, such as `§2.1`.

        A doc's heading that has no record yet gives its full id. An unknown id is refused.
        """
        section_id = bare_id(written)
        records: Json = self.store[SECTIONS]
        if section_id not in records:
            self.require_section(section_id)
            section_id = find_section(self.workspace, section_id, None).id
        # The store may spell it in another Unicode normal form.
        for key in records:
            if nfc(key) == section_id:
                return key
        return section_id

    def record(self, written: str) -> tuple[str, Json]:
        """Return the key and the editable record of the section whose id a user typed.

        A doc's heading that has no record yet gets an empty one.
        """
        key = self.key(written)
        return key, self.store[SECTIONS].setdefault(key, {})

    def set_field(self, written: str, field: str, value: object) -> Subject:
        """Set a field of the section whose id a user typed, or drop it if `value` is empty."""
        key = self.key(written)
        set_field(self.store, key, field, value)
        return Subject("section", key)

    def doc(self, written: str) -> str:
        """Return the repository path of the doc that a user named to edit. Refuse other files."""
        path = self.doc_or_page(written)
        if Role.PAGE in self.workspace.roles(path):
            raise RefusedError(
                f"{written} is rendered from the store, so it cannot be edited as a doc",
                hint=_INSTEAD_OF_THE_PAGE,
            )
        return path

    def doc_or_page(self, written: str) -> str:
        """Return the repository path of the doc, or of the store's page, that a user named."""
        root = self.workspace.inputs.root
        path = paths.join(root, nfc(written).replace("\\", "/"))
        if path and paths.is_within(path, root) and not written.startswith("/"):
            file = self.workspace.find(path)
            if file is not None and self._is_doc_or_page(file.path):
                return file.path
        raise RefusedError(f"{written} is not one of this workspace's docs")

    def _is_doc_or_page(self, path: str) -> bool:
        """Tell whether a file is the store's page, or a doc that a mutation may edit.

        Docs are the files that are checked for changelog entries, apart from the store itself.
        """
        roles = self.workspace.roles(path)
        return Role.PAGE in roles or (Role.LEDGER in roles and Role.STORE not in roles)

    def heading(self, path: str, written: str) -> Section:
        """Return the section of the doc at `path` whose id a user typed. It must be a heading."""
        target = find_section(self.workspace, bare_id(written), path)
        sections = self.workspace.doc(path).sections
        section = next(section for section in sections if section.id == target.id)
        # Level 0 is a paragraph that opens with a bold number, which can be cited too.
        if not section.level:
            raise RefusedError(f"§{target.id} is a paragraph, not a heading")
        return section

    def text(self, path: str) -> bytes:
        """Return a doc's normalised UTF-8 text, with the mutation's edits so far."""
        return text_of(self._draft.read(path), path)

    def splice(self, path: str, splices: Iterable[Splice]) -> None:
        """Make edits to a doc, at offsets into what `text` returns for it."""
        self._draft.write(
            path, with_splices_in_own_encoding(self._draft.read(path) or b"", splices, path)
        )


def is_text(value: object) -> bool:
    """Tell whether a value is a string that can be written as UTF-8."""
    # JSON can hold half a surrogate pair, which UTF-8 cannot.
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


def one_line(value: str, what: str) -> str:
    """Return `value` stripped. Refuse it, calling it `what`, if it is blank or has two lines."""
    value = value.strip()
    if not value or len(value.splitlines()) > 1:
        raise RefusedError(f"{what} must be one line that is not empty")
    if not is_text(value):
        raise RefusedError(f"{what} is not UTF-8")
    return value


def within_limit(value: str, what: str, limit: int) -> str:
    """Return `value`. Refuse it, calling it `what`, if it is blank or too long."""
    if not value.strip():
        raise RefusedError(f"{what} is empty")
    if len(value) > limit:
        raise RefusedError(
            f"{what} has {len(value)} characters; the limit is {limit}", hint="shorten it"
        )
    return value


def bullets_of(lines: Iterable[str]) -> list[str]:
    """Turn the lines of a list that a user supplied into the bare texts that the store keeps.

    `["- a", "", "-", "b"]` gives `["a", "b"]`: blank lines, empty bullets and markers are dropped.
    """
    texts = [text for text in map(str.strip, lines) if text not in ("", "-")]
    markers = ["- ", "* "]
    # `+` may be a sign, as in `+ 5 V`, so it is a marker only if two or more lines all have it.
    if len(texts) > 1 and all(text.startswith("+ ") for text in texts):
        markers.append("+ ")
    bullets = []
    for text in texts:
        if text[:2] in markers:
            bullets.append(text[2:].lstrip())
        else:
            bullets.append(text)
    return bullets
