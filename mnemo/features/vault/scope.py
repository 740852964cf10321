"""Which files are a vault's, and which of those are notes, logs or attachments."""

from typing import Any

from mnemo import formats
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope, ScopePart
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import DocOptions
from mnemo.core.model.roles import Role, Roles
from mnemo.core.model.secrets import Secret
from mnemo.core.snapshot.tree import Snapshot
from mnemo.features.vault.attachment import read_attachment
from mnemo.features.vault.facts import Attachment
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.settings import Vault
from mnemo.prose.living import mention_language
from mnemo.prose.readers import DOC


class VaultPart(ScopePart):
    def __init__(self, scope: Scope, snapshot: Snapshot) -> None:
        self.layout = Layout(scope.inputs.of(Vault), scope.inputs.root, snapshot)
        self.key = self.layout.top, self.layout.app

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        layout = self.layout
        if not layout.relative(path):
            return
        if not layout.is_note(path):
            if layout.is_discarded(path):
                roles.clear()
            roles.add(Role.VAULT)
        elif layout.is_raw(path) or layout.is_template(path):
            roles.clear()
            roles.update((Role.VAULT, Role.NOTE))
        else:
            self._add_curated_roles(path, roles)

    def _add_curated_roles(self, path: str, roles: set[str]) -> None:
        layout = self.layout
        # The rules of a preset run under its name.
        roles.update((Role.VAULT, Role.NOTE, Role.CURATED, layout.preset))
        if layout.settings.log_titles or layout.is_log(path):
            roles.add(Role.LOG)
        # Notes tell of other projects too, so only an agent's instructions must fit this one.
        if Role.MENTIONS in roles and mention_language(path) == formats.PROSE:
            roles.remove(Role.MENTIONS)

    def extractor(self, path: str, roles: Roles) -> Extractor[Any] | None:
        if Role.VAULT not in roles:
            return None
        if formats.doc_format(path):
            return DOC
        return ATTACHMENT if self.layout.attachment_kind(path) else None

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        if Role.VAULT in roles:
            options = options._replace(secrets=True)
        if Role.NOTE in roles:
            options = options._replace(front_matter=True)
        if Role.CURATED in roles:
            options = options._replace(note_fields=self.layout.note_fields)
        if Role.LOG in roles:
            ledger = options.ledger._replace(log_titles=self.layout.settings.log_titles)
            options = options._replace(ledger=ledger)
        return options

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        if Role.NOTE in roles:
            options = options._replace(format=formats.OBSIDIAN, dialect="")
        if Role.LOG in roles and self.layout.is_log(path):
            options = options._replace(ledger=options.ledger._replace(log=True))
        return options


def layout_of(scope: Scope) -> Layout | None:
    """Give the layout of the workspace's vault, or None if it has no vault."""
    part = scope.part(VaultPart)
    return part.layout if part else None


def vault_of(scope: Scope) -> Layout:
    """Give the layout of the workspace's vault, or fail with advice if it has no vault."""
    layout = layout_of(scope)
    if layout is None:
        raise MnemoError(
            "this workspace has no vault",
            "run `mnemo init` in the vault, or add a [vault] table to mnemosyne.toml",
        )
    return layout


def _attachment_kind(scope: Scope, path: str) -> str:
    if Role.VAULT not in scope.roles(path):
        return ""
    return vault_of(scope).attachment_kind(path)


ATTACHMENT = Extractor("attachment", read_attachment, Attachment, _attachment_kind)


def attachment_in(workspace: Workspace, path: str) -> Attachment:
    """Give the facts of a vault's text file that is no doc. They are empty for any other file."""
    if not _attachment_kind(workspace.scope, path):
        return Attachment()
    return workspace.facts(ATTACHMENT, path) or Attachment()


def secrets_in(workspace: Workspace, path: str) -> tuple[Secret, ...]:
    if Role.VAULT not in workspace.roles(path):
        return ()
    if formats.doc_format(path):
        return workspace.doc(path).secrets
    return attachment_in(workspace, path).secrets
