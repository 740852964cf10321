"""The store and its page as parts of a workspace."""

from collections.abc import Iterator
from typing import Any

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Guard, Scope, ScopePart, real_path
from mnemo.core.model.roles import Role, Roles
from mnemo.core.snapshot.tree import Snapshot
from mnemo.features.store.contents import StoreContents
from mnemo.features.store.extractors import PAGE, STORE
from mnemo.features.store.settings import StoreFiles


class StorePart(ScopePart):
    def __init__(self, scope: Scope, snapshot: Snapshot) -> None:
        """Locate the store and its page in `snapshot`, and register both if the store exists."""
        inputs = scope.inputs
        self.files = inputs.of(StoreFiles).with_real_paths(lambda path: real_path(snapshot, path))
        self.exists = inputs.configured and snapshot.is_file(self.files.store)
        # Cached problems hold only while these stay the same.
        self.key = self.files, self.exists
        # They may hold redacted words, so their lines are censored before being quoted.
        self.private_files = self.files.store, self.files.page
        self._checks_code_refs = inputs.has_table("code_refs")
        if self.exists:
            self.record_stores = {self.files.store: StoreContents}
            self.rendered_pages = {self.files.page: self.files.store}

    def claim(self, path: str) -> set[str]:
        """Return the roles, which choose the rules to run, of the store or its page.

        Any other file gets none from this feature.
        """
        if path in self.record_stores:
            roles: set[str] = {Role.STORE, Role.LEDGER}
            if self._checks_code_refs:
                roles.add(Role.BINDINGS)
            return roles
        if path in self.rendered_pages:
            return {Role.PAGE}
        return set()

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.STORE in roles:
            yield Guard("read as the store", ("sidecar_path",), is_broad=True)

    def extractor(self, path: str, roles: Roles) -> Extractor[Any] | None:
        """Return the reader for the store or for its page, and None for any other file."""
        if Role.STORE in roles:
            return STORE
        if Role.PAGE in roles:
            return PAGE
        return None


def store_files(scope: Scope) -> StoreFiles:
    """Give where the store and its page are, or where they would be created."""
    part = scope.part(StorePart)
    return part.files if part else scope.inputs.of(StoreFiles)


def has_store(scope: Scope) -> bool:
    """Tell whether the workspace is configured and its store's file exists."""
    part = scope.part(StorePart)
    return part is not None and part.exists
