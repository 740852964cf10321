"""Which files are a vault's, and which of those are notes, logs or attachments."""

from collections.abc import Iterator
from typing import Any

from mnemo import formats
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Guard, Scope, ScopePart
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
        """Work out the vault's layout from the `[vault]` settings and the files of `snapshot`."""
        self.layout = Layout(scope.inputs.of(Vault), scope.inputs.root, snapshot)
        # Cached problems hold only while Obsidian's folder and its settings stay the same.
        self.key = self.layout.top, self.layout.app

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Add a vault's roles to a file's `roles`, in place. They choose which rules run on it.

        Obsidian's trash and settings, raw notes and templates lose all their other roles, so that
        they are not checked as docs. So do a wiki's sources, the only files outside the vault
        that are not left alone.
        """
        layout = self.layout
        if layout.is_source(path):
            roles.clear()
            roles.add(Role.VAULT)
            if path.lower().endswith(".md"):
                roles.add(Role.NOTE)
        elif not layout.relative(path):
            return
        elif not layout.is_note(path):
            if layout.is_discarded(path):
                roles.clear()
            roles.add(Role.VAULT)
        elif layout.is_raw(path) or layout.is_template(path):
            roles.clear()
            roles.update((Role.VAULT, Role.NOTE))
        else:
            self._add_curated_roles(path, roles)

    def _add_curated_roles(self, path: str, roles: set[str]) -> None:
        """Add to `roles` those of a maintained note: one that is neither raw nor a template."""
        layout = self.layout
        # The rules of a preset run under its name.
        roles.update((Role.VAULT, Role.NOTE, Role.CURATED, layout.preset))
        # With `log_titles`, any note may hold a log under one of those headings.
        if layout.settings.log_titles or layout.is_log(path):
            roles.add(Role.LOG)
        # An ordinary note may name the paths and commands of other projects, so they are not
        # checked. An agent's instructions, such as AGENTS.md, are not `PROSE` and keep that check.
        if Role.MENTIONS in roles and mention_language(path) == formats.PROSE:
            roles.remove(Role.MENTIONS)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.VAULT in roles:
            yield Guard("checked as part of a vault", ("[vault]",), is_broad=True)
        if Role.CURATED in roles:
            yield Guard("checked as a note", ("[vault]",), is_broad=True)
        if Role.LOG in roles:
            yield Guard("guarded as a log", ("[vault]",))
        # A preset's rules run under a role that has the preset's name.
        preset = self.layout.preset
        if preset in roles and preset != Vault.preset.default:
            yield Guard(f"held to {self.layout.settings.traits.title}'s rules", ("preset",))

    def extractor(self, path: str, roles: Roles) -> Extractor[Any] | None:
        """Return the reader for a file of the vault, or None if it is outside or is not read."""
        if Role.VAULT not in roles:
            return None
        if formats.doc_format(path):
            return DOC
        return ATTACHMENT if self.layout.attachment_kind(path) else None

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Return `options` with what the parser must also extract from a file with these roles."""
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
        """Return `options` set to parse a note as Obsidian Markdown, and a log as dated entries."""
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
    """Return the `kind` that `read_attachment` reads this file as, or "" if it is not read."""
    if Role.VAULT not in scope.roles(path):
        return ""
    return vault_of(scope).attachment_kind(path)


ATTACHMENT = Extractor("attachment", read_attachment, Attachment, _attachment_kind)


def attachment_in(workspace: Workspace, path: str) -> Attachment:
    """Return what was read from a vault's text file that is not Markdown, such as a canvas.

    That is its secrets and links, among others. Any other file gives an empty result.
    """
    if not _attachment_kind(workspace.scope, path):
        return Attachment()
    return workspace.facts(ATTACHMENT, path) or Attachment()


def secrets_in(workspace: Workspace, path: str) -> tuple[Secret, ...]:
    """Return what looks like a password, key or token in a file. Only a vault's are searched."""
    if Role.VAULT not in workspace.roles(path):
        return ()
    if formats.doc_format(path):
        return workspace.doc(path).secrets
    return attachment_in(workspace, path).secrets
