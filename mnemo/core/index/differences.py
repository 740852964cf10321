"""The lookups whose answers differ between two workspaces."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mnemo.core.index import names
from mnemo.core.index.workspace import Workspace, content_key, is_readme, path_key, readme_key
from mnemo.core.model import paths


def local_changes(old: Workspace, new: Workspace, changed: Sequence[str]) -> Iterator[str]:
    folders = set()
    for path in changed:
        yield content_key(path)
        yield from differences(
            names.local_definitions(old, path), names.local_definitions(new, path)
        )
        if not (old.snapshot.is_file(path) and new.snapshot.is_file(path)):
            yield path_key(path)
            folders.update(paths.ancestors(path))
            if is_readme(path):
                yield readme_key(paths.parent(path))
    for folder in folders:
        was, now = old.snapshot.node(folder), new.snapshot.node(folder)
        if (was and was.kind) != (now and now.kind):
            yield path_key(folder)
            if is_readme(folder):
                yield readme_key(paths.parent(folder))


def differences(was: Mapping[str, object], now: Mapping[str, object]) -> Iterable[str]:
    if not was or not now:
        return was or now
    return [key for key in was.keys() | now.keys() if was.get(key) != now.get(key)]
