"""One editor's connection: which session each request goes to, and when diagnostics are sent."""

import asyncio
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from mnemo.core.engine.gate import configured_folder, has_config
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.secrets import redacted
from mnemo.core.model.version import __version__
from mnemo.core.snapshot.git import Git
from mnemo.lsp.diagnostics import diagnose
from mnemo.lsp.places import PositionConverter
from mnemo.lsp.session import Session
from mnemo.lsp.texts import OpenText

# Edits that are already on their way are taken in before the check.
_PAUSE_SECONDS = 0.002
_DISK_PAUSE_SECONDS = 0.1
_MAX_CAUSES = 3


class _File(NamedTuple):
    session: Session
    # From the top of the session's repository.
    path: str


class _Cursor(NamedTuple):
    converter: PositionConverter
    path: str
    offset: int


class Server(LanguageServer):
    """Keeps a session for each workspace that the editor has files of, and sends diagnostics."""

    def __init__(self) -> None:
        """Set up the language server, with no workspace open yet."""
        whole_text = types.TextDocumentSyncKind.Full
        super().__init__("mnemo", __version__, text_document_sync_kind=whole_text)
        # Whether the editor has sent `shutdown`, as it must before `exit`.
        self.is_shut_down = False
        # The text of each open file, by its URI.
        self.texts: dict[str, OpenText] = {}
        # One for each open workspace, by its folder.
        self.sessions: dict[str, Session] = {}
        # By real path, the URI that the editor uses for each file that it has opened.
        self.uris: dict[str, str] = {}
        # What `find` gave for each URI.
        self._files: dict[str, _File | None] = {}
        # The diagnostics last sent for each URI, and the files edited since then.
        self._sent: dict[str, list[types.Diagnostic]] = {}
        self._edited_uris: set[str] = set()
        # The check that waits for a pause in typing. The next edit cancels and replaces it.
        self._timer: asyncio.TimerHandle | None = None
        # Whether files have changed on disk, so that every session must reload.
        self._is_disk_stale = False
        # Whether `gc.freeze` has hidden the index from garbage collection, which delays typing.
        self._has_frozen_gc = False
        # The error last shown to the user, so that each keystroke does not show it again.
        self._last_error = ""

    def session_in(self, folder: str) -> Session:
        """Return the session of the workspace that holds `folder`, starting it if need be.

        That is the nearest folder with a configuration, or else the top of the repository.
        """
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        top = Git(folder).ask("rev-parse", "--show-toplevel")
        root = os.path.realpath(top or self.workspace.root_path or folder)
        nearest = configured_folder(folder, root)
        is_inside = paths.join("", paths.from_folder(folder, root).replace(os.sep, "/")) is not None
        # A folder outside the editor's root gets a session of its own.
        start = nearest if has_config(nearest) or not is_inside else root
        if start not in self.sessions:
            self.sessions[start] = Session(start)
        return self.sessions[start]

    def find(self, uri: str) -> _File | None:
        """Return a URI's session and path, cached. None if it is no file URI or git ignores it."""
        if uri not in self._files:
            # If the look-up fails, it is not tried again at each keystroke.
            self._files[uri] = None
            self._files[uri] = self._locate_file(uri)
        return self._files[uri]

    def _locate_file(self, uri: str) -> _File | None:
        """Return a URI's session and path, or None if it is no file URI or git ignores the file.

        The URI is remembered, so that replies name the file just as the editor does.
        """
        location = to_fs_path(uri)
        if not location:
            return None
        location = os.path.realpath(location)
        session = self.session_in(os.path.dirname(location))
        gate = session.gate
        path = paths.from_folder(location, gate.top).replace(os.sep, "/")
        if gate.repository and gate.repo.git.ask("check-ignore", f"./{path}"):
            return None
        self.uris[location] = uri
        return _File(session, path)

    def converter(self, session: Session) -> PositionConverter:
        """Bring a session up to date with the disk and git, and return its position converter."""
        if self._is_disk_stale:
            self._is_disk_stale = False
            for stale in self.sessions.values():
                stale.reload()
        session.reload_if_git_moved()
        return session.gate.retry_without_cache(
            lambda: PositionConverter(session, self.workspace.position_codec, self.uris)
        )

    def cursor_at(self, uri: str, position: types.Position) -> _Cursor | None:
        """Convert an editor's position to a path and byte offset, or None in an ignored file."""
        file = self.find(uri)
        if file is None:
            return None
        converter = self.converter(file.session)
        return _Cursor(converter, file.path, converter.offset(file.path, position))

    def take_text(self, uri: str) -> None:
        """Pass a file's current text to its session, or None if closed, and schedule a check."""
        with self.showing_errors():
            file = self.find(uri)
            if file is None:
                return
            text = None
            if uri in self.texts:
                text = self.texts[uri].text.encode(errors="replace")
            file.session.set_text(file.path, text)
            self._edited_uris.add(uri)
            self.check_soon()

    def check_soon(self, *, disk: bool = False) -> None:
        """Schedule a check after a short pause, replacing any that is still waiting.

        With `disk`, files on disk have changed, and are read again first.
        """
        if disk:
            self._is_disk_stale = True
        if self._timer:
            self._timer.cancel()
        pause = _DISK_PAUSE_SECONDS if disk else _PAUSE_SECONDS
        self._timer = asyncio.get_running_loop().call_later(pause, self._publish)

    def _publish(self) -> None:
        """Check every session, and send the diagnostics that the editor lacks."""
        rebuilds_index = self._is_disk_stale or not self._has_frozen_gc
        with self.showing_errors():
            by_uri = {}
            for session in self.sessions.values():
                converter = self.converter(session)
                for path, diagnostics in diagnose(converter).items():
                    by_uri[converter.uri(path)] = diagnostics
            self._send_changes(by_uri)
            self._last_error = ""
        if rebuilds_index:
            # Hide the new index from the garbage collector, whose scans would delay keystrokes.
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._has_frozen_gc = True

    def _send_changes(self, by_uri: dict[str, list[types.Diagnostic]]) -> None:
        """Send the editor the diagnostics that differ from those sent last time.

        An edited file always gets its own, stamped with its new version. They go last, so a client
        that sees them knows that the edit has been checked and that all other results have come.
        """
        unedited = {*by_uri, *self._sent} - self._edited_uris
        changed = [uri for uri in unedited if by_uri.get(uri) != self._sent.get(uri)]
        for uri in [*changed, *self._edited_uris]:
            document = self.texts.get(uri)
            version = document.version if document else None
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, by_uri.get(uri, []), version)
            )
        self._sent = by_uri
        self._edited_uris = set()

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Catch any error and show it to the user, unless it was the last one shown.

        A check that cannot run must not look like one that passes.
        """
        try:
            yield
        except Exception as error:
            if str(error) != self._last_error:
                self._last_error = str(error)
                message = f"mnemo could not check: {_error_message(error)}"
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))


def _error_message(error: Exception) -> str:
    """Return an error, its first causes and its hint on one line, without secrets."""
    parts = [str(error)]
    if isinstance(error, RefusedError) and error.report:
        for finding in error.report.findings[:_MAX_CAUSES]:
            parts.append(f"{finding.path}:{finding.line}: {finding.message}")
    parts.append(getattr(error, "hint", ""))
    return redacted("; ".join(filter(None, parts)))


@contextmanager
def errors_as_failed_requests() -> Iterator[None]:
    """Turn an error of mnemo's into a failed request, whose message the editor shows."""
    try:
        yield
    except MnemoError as error:
        raise JsonRpcException(_error_message(error), types.LSPErrorCodes.RequestFailed) from None
