"""The rules for the store's rendered page."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end
from mnemo.core.rules import each_file
from mnemo.features.store.extractors import PAGE, RENDERING
from mnemo.features.store.loading import cached_store
from mnemo.features.store.scope import store_files


@each_file(Role.PAGE)
def generated_page(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a page that is out of date, and a record that does not survive being rendered."""
    store = store_files(workspace.scope).store
    expected = workspace.facts(RENDERING, store)
    on_file = workspace.facts(PAGE, path)
    if expected is None or on_file is None:
        return
    if expected.mismatch:
        key = expected.mismatch[-1]
        yield Problem(
            "round-trip",
            Place(store, pointer=expected.mismatch),
            key,
            f"`{key}` does not read back equal from the rendered page",
            "this is a fault in mnemo; please report it with the record",
        )
    if on_file.digest != expected.digest:
        from mnemo.features.store.page.facts import first_difference

        text = workspace.text(path)
        offset = first_difference(text, cached_store(workspace.text(store)))
        # Despite its other digest, a page in Rust Mnemosyne's layout may be up to date.
        if offset is not None:
            yield Problem(
                "generated-stale",
                Place(path, offset, line_end(text, offset)),
                "page",
                "from here on, this page is not the store's rendering",
                "make the edit in the store, then run `mnemo generate-docs` and stage the page",
            )
