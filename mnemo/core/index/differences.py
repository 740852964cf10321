"""The lookups whose answers differ between two workspaces."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mnemo.core.index import names
from mnemo.core.index.keys import content_key, path_key, readme_key
from mnemo.core.index.workspace import Workspace, is_readme
from mnemo.core.model import paths


def local_changes(old: Workspace, new: Workspace, changed: Sequence[str]) -> Iterator[str]:
    """Yield the index keys whose lookups the `changed` files may now answer differently.

    They cover each file's content, the names inside it such as anchors, and the existence of files
    and folders. Workspace-wide names are not covered.
    """
    folders = set()
    for path in changed:
        yield content_key(path)
        yield from differences(
            names.local_definitions(old, path), names.local_definitions(new, path)
        )
        if not (old.snapshot.is_file(path) and new.snapshot.is_file(path)):
            yield from _existence_keys(path)
            folders.update(paths.ancestors(path))
    for folder in folders:
        was, now = old.snapshot.node(folder), new.snapshot.node(folder)
        if (was and was.kind) != (now and now.kind):
            yield from _existence_keys(folder)


def _existence_keys(path: str) -> Iterator[str]:
    """Yield the index keys of the lookups that creating or deleting `path` affects."""
    yield path_key(path)
    if is_readme(path):
        yield readme_key(paths.parent(path))


def differences(was: Mapping[str, object], now: Mapping[str, object]) -> Iterable[str]:
    """Give the keys that only one of the two has, or that they give different values."""
    if not was or not now:
        return was or now
    new_or_changed = [key for key, value in now.items() if was.get(key) != value]
    return [*new_or_changed, *(was.keys() - now.keys())]
