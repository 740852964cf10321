"""The server: which session each request goes to, and when diagnostics are sent."""

import asyncio
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from mnemo.engine.gate import configured_folder, has_config
from mnemo.lsp import editing, navigation
from mnemo.lsp.diagnostics import diagnose
from mnemo.lsp.places import Places
from mnemo.lsp.session import Session
from mnemo.model import paths
from mnemo.model.errors import MnemoError, RefusedError
from mnemo.model.findings import Place
from mnemo.model.secrets import redacted
from mnemo.model.version import __version__
from mnemo.snapshot.git import Git
from mnemo.views import pointing

# Edits that are already on their way are taken in before the check.
_PAUSE_SECONDS = 0.002
_DISK_PAUSE_SECONDS = 0.1
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("mnemo", __version__)
        self.sessions: dict[str, Session] = {}
        # The editor's spelling of each file that it has opened, and where each spelling leads.
        self.uris: dict[str, str] = {}
        self._found: dict[str, tuple[Session, str] | None] = {}
        self._sent: dict[str, list[types.Diagnostic]] = {}
        self._edited: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._is_disk_stale = False
        self._has_frozen = False
        self._complaint = ""

    def session_in(self, folder: str) -> Session:
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        top = Git(folder).ask("rev-parse", "--show-toplevel")
        root = os.path.realpath(top or self.workspace.root_path or folder)
        nearest = configured_folder(folder, root)
        is_inside = paths.join("", paths.from_folder(folder, root).replace(os.sep, "/")) is not None
        start = nearest if has_config(nearest) or not is_inside else root
        if start not in self.sessions:
            self.sessions[start] = Session(start)
        return self.sessions[start]

    def find(self, uri: str) -> tuple[Session, str] | None:
        """A file's session and its path there. What git ignores has none."""
        if uri not in self._found:
            self._found[uri] = None
            if location := to_fs_path(uri):
                location = os.path.realpath(location)
                session = self.session_in(os.path.dirname(location))
                gate = session.gate
                path = paths.from_folder(location, gate.top).replace(os.sep, "/")
                if not (gate.repository and gate.git.git.ask("check-ignore", f"./{path}")):
                    self.uris[location], self._found[uri] = uri, (session, path)
        return self._found[uri]

    def places(self, session: Session) -> Places:
        if self._is_disk_stale:
            self._is_disk_stale = False
            for each in self.sessions.values():
                each.reload()
        session.reload_if_git_moved()
        return session.gate.retry_without_cache(
            lambda: Places(session, self.workspace.position_codec, self.uris)
        )

    def pointed_at(self, uri: str, position: types.Position) -> tuple[Places, str, int] | None:
        if found := self.find(uri):
            places = self.places(found[0])
            return places, found[1], places.offset(found[1], position)
        return None

    def take_text(self, uri: str, *, is_open: bool = True) -> None:
        with self.telling_of_errors():
            if found := self.find(uri):
                text = self.workspace.get_text_document(uri).source if is_open else None
                found[0].set_text(found[1], None if text is None else text.encode(errors="replace"))
                self._edited.add(uri)
                self.check_soon()

    def check_soon(self, *, disk: bool = False) -> None:
        self._is_disk_stale |= disk
        if self._timer:
            self._timer.cancel()
        pause = _DISK_PAUSE_SECONDS if disk else _PAUSE_SECONDS
        self._timer = asyncio.get_running_loop().call_later(pause, self._publish)

    def _publish(self) -> None:
        found: dict[str, list[types.Diagnostic]] = {}
        is_fresh = self._is_disk_stale or not self._has_frozen
        with self.telling_of_errors():
            for places in map(self.places, self.sessions.values()):
                found |= {places.uri(path): each for path, each in diagnose(places).items()}
            for uri in sorted({*found, *self._sent, *self._edited}, key=self._edited.__contains__):
                if uri in self._edited or found.get(uri) != self._sent.get(uri):
                    document = self.workspace.text_documents.get(uri)
                    version = document.version if document else None
                    self.text_document_publish_diagnostics(
                        types.PublishDiagnosticsParams(uri, found.get(uri, []), version)
                    )
            self._sent, self._edited, self._complaint = found, set(), ""
        if is_fresh:
            # Searching the whole index for cycles would hold up a keystroke now and then.
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._has_frozen = True

    @contextmanager
    def telling_of_errors(self) -> Iterator[None]:
        """A check that cannot run must not look like one that passes."""
        try:
            yield
        except Exception as error:
            if str(error) != self._complaint:
                self._complaint = str(error)
                message = f"mnemo could not check: {_explained(error)}"
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))


def _explained(error: Exception) -> str:
    findings = error.report.findings if isinstance(error, RefusedError) and error.report else ()
    causes = (f"{each.path}:{each.line}: {each.message}" for each in findings[:3])
    return redacted("; ".join(filter(None, (str(error), *causes, getattr(error, "hint", "")))))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except MnemoError as error:
        raise JsonRpcException(_explained(error), types.LSPErrorCodes.RequestFailed) from None


server = Server()


def serve() -> None:
    # The command line all but turns the collector off, which suits a short run.
    gc.set_threshold(5_000, 5, 5)
    server.start_io()


@server.feature(types.INITIALIZED)
def initialized(_params: types.InitializedParams) -> None:
    wanted = server.client_capabilities.workspace
    if wanted and (watching := wanted.did_change_watched_files) and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))
    with server.telling_of_errors():
        root = os.path.realpath(server.workspace.root_path or ".")
        if has_config(root) or os.path.exists(os.path.join(root, ".git")):
            server.session_in(root)
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.take_text(params.text_document.uri, is_open=False)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(_params: types.DidSaveTextDocumentParams) -> None:
    server.check_soon(disk=True)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
    # mnemo's own cache is in there.
    if any("/.git/" not in each.uri or each.uri.endswith("HEAD") for each in params.changes):
        server.check_soon(disk=True)


@server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
def did_rename(_params: types.RenameFilesParams) -> None:
    server.check_soon(disk=True)


@server.feature(types.SHUTDOWN)
def shutdown(_params: None) -> None:
    for session in server.sessions.values():
        session.gate.save()


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> list[types.Location] | None:
    if (at := server.pointed_at(params.text_document.uri, params.position)) is None:
        return None
    places, path, offset = at
    ref = pointing.ref_at(places.workspace, path, offset)
    return ref and list(map(places.location, pointing.definitions(places.workspace, path, ref)))


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(params: types.ReferenceParams) -> list[types.Location] | None:
    if (at := server.pointed_at(params.text_document.uri, params.position)) is None:
        return None
    places, path, offset = at
    workspace, ref = places.workspace, pointing.ref_at(places.workspace, path, offset)
    meant = pointing.definitions(workspace, path, ref) if ref else [Place(path, offset)]
    found = [
        citer
        for place in meant
        for citer in pointing.references(
            workspace, place, is_whole_file=bool(ref) and place == Place(place.path)
        )
    ]
    return list(map(places.location, meant * params.context.include_declaration + found))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    if (at := server.pointed_at(params.text_document.uri, params.position)) is None:
        return None
    places, path, offset = at
    ref = pointing.ref_at(places.workspace, path, offset)
    return navigation.hover(places, path, ref) if ref else None


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["§", "#", "[", "-"]))
def completion(params: types.CompletionParams) -> types.CompletionList:
    at = server.pointed_at(params.text_document.uri, params.position)
    return types.CompletionList(False, navigation.completions(*at) if at else [])


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenameResult | None:
    if (at := server.pointed_at(params.text_document.uri, params.position)) is None:
        return None
    places, path, offset = at
    found = editing.renaming_at(places.workspace, path, offset)
    return types.PrepareRenamePlaceholder(places.range(found.place), found.name) if found else None


@server.feature(types.TEXT_DOCUMENT_RENAME)
def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    if (at := server.pointed_at(params.text_document.uri, params.position)) is None:
        return None
    places, path, offset = at
    with _refusing():
        found = editing.renaming_at(places.workspace, path, offset)
        return editing.rename(places, found, params.new_name) if found else None


@server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    pairs = ((server.find(each.old_uri), server.find(each.new_uri)) for each in params.files)
    moves = [(old[0], old[1], new[1]) for old, new in pairs if old and new and old[0] is new[0]]
    if not moves:
        return None
    with _refusing():
        session = moves[0][0]
        own = [(old, new) for owner, old, new in moves if owner is session]
        return editing.before_moving(server.places(session), own)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    if (at := server.pointed_at(params.text_document.uri, params.range.start)) is None:
        return []
    places, path, _ = at
    with _refusing():
        return list(editing.quick_fixes(places, path, params.context.diagnostics))
