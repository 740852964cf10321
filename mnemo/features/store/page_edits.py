"""Telling whether the rendered page holds text that exists nowhere else."""

import os
from collections.abc import Iterator

from mnemo.core.edit.disk import fingerprint
from mnemo.core.edit.journal import Write
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.errors import RefusedError, UnreadableError
from mnemo.core.model.text import text_or_empty
from mnemo.features.store.loading import cached_store
from mnemo.features.store.page.facts import first_difference
from mnemo.features.store.scope import store_files


def refuse_to_drop_edits(draft: Draft) -> None:
    """Raise if rendering the store's page again would destroy edits that exist only on disk.

    Nothing is lost if the page is blank, is what mnemo last wrote, is committed, is in a merge
    conflict, or is simply the rendering of the store.
    """
    scope = draft.base.scope
    page = text_or_empty(draft.original(store_files(scope).page))
    if not page.strip() or _is_last_rendering(draft, page) or page in _committed_pages(draft):
        return
    if _is_in_conflict(draft) or _is_current(draft, page):
        return
    shown_page = scope.show(store_files(scope).page)
    raise RefusedError(
        f"{shown_page} has uncommitted edits, which rendering it would drop",
        hint="copy what you want to keep, then run `mnemo generate-docs`, which overwrites it",
    )


def remember_rendering(draft: Draft, page: str) -> None:
    """Plan to save a hash of the page being written, so that it is later known to be unedited.

    If the store is then edited by hand, the page no longer matches it, and only this hash shows
    that the page is safe to overwrite.
    """
    draft.writes_outside_workspace[_fingerprint_file(draft)] = Write(
        fingerprint(page.encode()).encode()
    )


def _fingerprint_file(draft: Draft) -> str:
    return os.path.join(draft.gate.state_folder, "rendered-page")


def _is_last_rendering(draft: Draft, page: bytes) -> bool:
    """Tell whether `page` is the one that mnemo wrote last."""
    try:
        with open(_fingerprint_file(draft), "rb") as file:
            return file.read() == fingerprint(page).encode()
    except OSError:
        return False


def _committed_pages(draft: Draft) -> Iterator[bytes]:
    """Yield the store's rendered Markdown page as it is in HEAD and in any commit being merged.

    If the file on disk equals one of these, it has no uncommitted edits and is safe to overwrite.
    """
    gate = draft.gate
    path = store_files(draft.base.scope).page
    if gate.repository is None:
        return
    for commit in gate.parents:
        snapshot = gate.repo.snapshot(commit)
        if snapshot.is_file(path):
            yield text_or_empty(snapshot.read(path))


def _is_in_conflict(draft: Draft) -> bool:
    """Tell whether git lists the page as unmerged."""
    repository = draft.gate.repository
    if repository is None:
        return False
    return bool(repository.git.files_under([store_files(draft.base.scope).page], "--unmerged"))


def _is_current(draft: Draft, page: bytes) -> bool:
    """Tell whether `page` is the rendering of the store as it was before this change."""
    store = draft.original(store_files(draft.base.scope).store)
    try:
        return store is not None and first_difference(page, cached_store(store)) is None
    except UnreadableError:
        return False
