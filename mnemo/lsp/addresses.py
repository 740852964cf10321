"""The files, folders and anchors with which a link's address may go on.

The candidates are guesses. Each is looked up as the check would, and offered only if it is found.
"""

from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import is_readme
from mnemo.core.lookup import Choice
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import LINK, Reach, Resolution
from mnemo.core.refs.kind import Cited, resolve
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.links.addresses import percent_encode
from mnemo.features.links.anchors import page_of, page_with_includes
from mnemo.features.links.asciidoc import link as asciidoc
from mnemo.features.links.asciidoc.addresses import USUAL_IMAGES_FOLDER, bases_of
from mnemo.features.links.asciidoc.documents import documents_of
from mnemo.features.links.asciidoc.respelling import escaped_file
from mnemo.features.links.link import Link
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites import antora
from mnemo.features.links.sites.routes import without_suffix
from mnemo.formats import ASCIIDOC, doc_format
from mnemo.formats.asciidoc import IMAGE_MACRO, LINK_MACRO, XREF

# How many files of a folder are tried, to tell whether a link can lead into it.
_MAX_FILES_TRIED = 50
_KINDS_WITH_ANCHORS = (LINK, XREF, LINK_MACRO)


def path_choices(cited: Cited, lead: str) -> Iterator[Choice]:
    """Yield what may follow `lead`, the link's address up to its last slash.

    A folder ends in a slash.
    """
    workspace = cited.workspace
    for folder in _folders_meant(cited, lead):
        for name in sorted(workspace.snapshot.children(folder)):
            entry = workspace.find(paths.child(folder, name))
            if entry is None:
                continue
            if entry.kind == FOLDER:
                step = _escaped(cited, name)
                if step and _leads_into(cited, f"{lead}{step}/", entry.path):
                    yield Choice(f"{step}/", "")
            elif spelling := _working_spelling(cited, lead, name):
                yield Choice(spelling, Place(entry.path) if doc_format(name) else "")


def _folders_meant(cited: Cited, lead: str) -> list[str]:
    """List the folders that the start of an address, such as `../docs/`, may name."""
    folders = []
    for start in _start_folders(cited, is_rooted=lead.startswith("/")):
        folder = paths.join(start, unquote(lead).lstrip("/"))
        entry = None if folder is None else cited.workspace.find(folder)
        if entry and entry.path not in folders:
            folders.append(entry.path)
    return folders


def _start_folders(cited: Cited, *, is_rooted: bool) -> list[str]:
    """List the folders from which a link's address may start."""
    workspace, path, ref = cited
    site = site_of(workspace.scope, path)
    if is_rooted:
        if site is None:
            return [""]
        return [*(pages.folder for pages in site.page_folders), *site.static, site.root]
    if ref.kind in asciidoc.KINDS:
        return _asciidoc_start_folders(cited)
    if site is None:
        return [paths.parent(path)]
    # A site may serve `a.md` as the folder `a/`, so that its neighbours are at `../`.
    return [paths.parent(path), without_suffix(path)]


def _asciidoc_start_folders(cited: Cited) -> list[str]:
    """List the folders that the doc's attributes name or, in Antora, those of its module."""
    workspace, path, ref = cited
    folders = [base.folder for base in bases_of(cited)]
    if antora.resource_at(workspace.scope, path):
        family = USUAL_IMAGES_FOLDER if ref.kind == IMAGE_MACRO else "pages"
        folders += [paths.child(above, family) for above in paths.ancestors(path)]
    return folders


def _leads_into(cited: Cited, address: str, folder: str) -> bool:
    """Tell whether the address of a folder is a working link, or the start of one."""
    if _is_found(cited, address):
        return True
    # Docs go first, since some kinds of link lead to nothing else.
    files = sorted(cited.workspace.snapshot.walk(folder), key=doc_format, reverse=True)
    for file in files[:_MAX_FILES_TRIED]:
        if _working_spelling(cited, address, paths.relative(file, folder)):
            return True
    return False


def _working_spelling(cited: Cited, lead: str, file: str) -> str | None:
    """Return how to write a file after `lead` so that the link works, or None if it cannot."""
    names = [file]
    # A site's route or a Sphinx role names a page without its suffix. But the route of an index
    # page is that of its folder.
    is_folder_route = cited.ref.kind == LINK and is_readme(file)
    if doc_format(file) and not is_folder_route:
        names.append(without_suffix(file))
    for name in names:
        spelling = _escaped(cited, name)
        if spelling and _is_found(cited, lead + spelling):
            return spelling
    return None


def _escaped(cited: Cited, name: str) -> str | None:
    """Return a name as this kind of link must write it, or None if it has no way to."""
    if cited.ref.kind in asciidoc.KINDS:
        return escaped_file(cited.ref.kind, name, cited.ref.text)
    return Link().escape(cited, name)


def anchor_choices(cited: Cited, lead: str) -> Iterator[Choice]:
    """Yield what may follow `lead`, the link's address up to its `#`."""
    workspace, path, ref = cited
    if ref.kind not in _KINDS_WITH_ANCHORS:
        return
    file = _resolve(cited, lead).file if lead.rstrip("#") else path
    page = "" if file is None else page_of(workspace, file)
    if not doc_format(page):
        return
    for anchor, title in _anchors_of(cited, page):
        spelling = anchor
        if ref.kind == LINK:
            # A colon in a fragment cannot pass for a scheme.
            spelling = percent_encode(anchor, ref.text).replace("%3A", ":")
        if _is_found(cited, lead + spelling):
            yield Choice(spelling, title)


def _anchors_of(cited: Cited, page: str) -> Iterator[Choice]:
    """Yield one anchor for each heading of a page, with its title, and the page's other ids."""
    workspace = cited.workspace
    if doc_format(page) == ASCIIDOC:
        for anchor, home in documents_of(workspace, page)[0].ids.items():
            is_heading = home.heading >= 0 and doc_format(home.file) == ASCIIDOC
            title = workspace.headings(home.file)[home.heading].title if is_heading else ""
            yield Choice(anchor, title)
        return
    for doc in page_with_includes(workspace, page):
        of_headings: set[str] = set()
        for heading in workspace.headings(doc):
            of_headings.update(heading.names)
            if heading.names:
                yield Choice(heading.names[0], heading.title)
        for anchor in workspace.doc(doc).anchors:
            if anchor not in of_headings:
                yield Choice(anchor, "")


def _is_found(cited: Cited, address: str) -> bool:
    return _resolve(cited, address).reach == Reach.FOUND


def _resolve(cited: Cited, address: str) -> Resolution:
    """Return where the link would lead with this address."""
    return resolve(cited.workspace, cited.path, cited.ref._replace(text=address))
