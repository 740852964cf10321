"""The store that is read, and the error for an id that it lacks."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import MnemoError
from mnemo.features.store.loading import Json, cached_store
from mnemo.features.store.scope import has_store, store_files


class UnknownIdError(MnemoError):
    """No record has the id that was asked for. That is an answer, so the command's status is 1."""


def readable_store(workspace: Workspace) -> Json:
    """Return the store to read, or an empty one if there is none. Raise if it is corrupt."""
    if not has_store(workspace.scope):
        return {}
    path = store_files(workspace.scope).store
    if failure := workspace.failure(path):
        raise MnemoError(f"cannot read {workspace.show(path)}: {failure.cause}")
    return cached_store(workspace.text(path))
