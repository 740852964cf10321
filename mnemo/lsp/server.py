"""The language server's answer to each of the protocol's messages."""

import gc
import os
import sys

from lsprotocol import types

from mnemo.core.engine.gate import has_config
from mnemo.core.model.findings import Place
from mnemo.lsp import editing
from mnemo.lsp.completion import TRIGGERS, completions
from mnemo.lsp.connection import Server, errors_as_failed_requests
from mnemo.lsp.hover import describe
from mnemo.lsp.texts import OpenText, with_changes
from mnemo.views import pointing

_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)


server = Server()


def serve() -> None:
    """Answer an editor over standard input and output, until it ends the connection.

    The protocol asks for the exit status 1 if the editor has not sent `shutdown` by then.
    """
    # The command line all but turns the garbage collector off, which only suits a short run.
    gc.set_threshold(5_000, 5, 5)
    server.start_io()
    if not server.is_shut_down:
        sys.exit(1)


@server.feature(types.INITIALIZED)
def initialized(_params: types.InitializedParams) -> None:
    """Ask to be told of changes on disk, and check the editor's folder if it is a workspace."""
    wanted = server.client_capabilities.workspace
    watching = wanted.did_change_watched_files if wanted else None
    if watching and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))
    with server.showing_errors():
        root = os.path.realpath(server.workspace.root_path or ".")
        if has_config(root) or os.path.exists(os.path.join(root, ".git")):
            server.session_in(root)
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.texts[document.uri] = OpenText(document.text, document.version)
    server.take_text(document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    old_text = server.texts[document.uri].text
    text = with_changes(old_text, params.content_changes, server.workspace.position_codec)
    server.texts[document.uri] = OpenText(text, document.version)
    server.take_text(document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.texts.pop(params.text_document.uri, None)
    server.take_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(_params: types.DidSaveTextDocumentParams) -> None:
    server.check_soon(disk=True)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
    """Check again when files change on disk. Inside `.git`, only a move of HEAD counts."""
    for change in params.changes:
        # mnemo's own cache is in there, and writing it must not start another check.
        if "/.git/" not in change.uri or change.uri.endswith("HEAD"):
            server.check_soon(disk=True)
            return


@server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
def did_rename(_params: types.RenameFilesParams) -> None:
    server.check_soon(disk=True)


@server.feature(types.SHUTDOWN)
def shutdown(_params: None) -> None:
    """Write each session's cache, so that the next start is quick."""
    server.is_shut_down = True
    for session in server.sessions.values():
        session.gate.save()


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> list[types.Location] | None:
    """Return where the reference under the cursor leads."""
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    converter, path, offset = cursor
    ref = pointing.ref_at(converter.workspace, path, offset)
    if ref is None:
        return None
    return list(map(converter.location, pointing.definitions(converter.workspace, path, ref)))


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(params: types.ReferenceParams) -> list[types.Location] | None:
    """Answer Find References: list what cites the target of the reference under the cursor.

    If the cursor is on no reference, list what cites the heading or file that it is in.
    """
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    converter, path, offset = cursor
    workspace = converter.workspace
    ref = pointing.ref_at(workspace, path, offset)
    targets = pointing.definitions(workspace, path, ref) if ref else [Place(path, offset)]
    results: list[Place] = []
    if params.context.include_declaration:
        results += targets
    for target in targets:
        # A place with no offsets means that the reference names a file, and no part of it.
        is_whole_file = ref is not None and target == Place(target.path)
        results += pointing.references(workspace, target, is_whole_file=is_whole_file)
    return list(map(converter.location, results))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    """Describe what the reference under the cursor leads to."""
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    converter, path, offset = cursor
    ref = pointing.ref_at(converter.workspace, path, offset)
    if ref is None:
        return None
    return describe(converter, path, ref)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(TRIGGERS))
def completion(params: types.CompletionParams) -> types.CompletionList:
    """Offer ways to finish the reference that is being typed."""
    cursor = server.cursor_at(params.text_document.uri, params.position)
    items = completions(*cursor) if cursor else []
    return types.CompletionList(is_incomplete=False, items=items)


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenameResult | None:
    """Return the range and present name of what a rename at the cursor would rename."""
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    converter, path, offset = cursor
    renaming = editing.renaming_at(converter.workspace, path, offset)
    if renaming is None:
        return None
    return types.PrepareRenamePlaceholder(converter.range(renaming.place), renaming.name)


@server.feature(types.TEXT_DOCUMENT_RENAME)
def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    """Return the edits that rename what is under the cursor, and every reference to it."""
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    converter, path, offset = cursor
    with errors_as_failed_requests():
        renaming = editing.renaming_at(converter.workspace, path, offset)
        if renaming is None:
            return None
        return editing.rename(converter, renaming, params.new_name, server.client_capabilities)


@server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    """Return the edits that keep references right when the editor moves files.

    Only moves within one workspace are followed, and only in the first such workspace.
    """
    session = None
    moves = []
    for file in params.files:
        old, new = server.find(file.old_uri), server.find(file.new_uri)
        if old is None or new is None or old.session is not new.session:
            continue
        if session is None:
            session = old.session
        if old.session is session:
            moves.append((old.path, new.path))
    if session is None:
        return None
    with errors_as_failed_requests():
        return editing.before_moving(server.converter(session), moves)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    """Return the quick fixes for the diagnostics at the cursor."""
    cursor = server.cursor_at(params.text_document.uri, params.range.start)
    if cursor is None:
        return []
    with errors_as_failed_requests():
        return list(editing.quick_fixes(cursor.converter, cursor.path, params.context.diagnostics))
