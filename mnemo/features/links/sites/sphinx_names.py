"""The names of a Sphinx site that the index lacks. They are read only when a lookup fails.

A *guest* is a file that Sphinx reads and that mnemo does not read as one of its pages: an included
`../README.md` or `CHANGES`, or a page with a suffix such as `.txt`.
"""

from collections.abc import Iterator

from mnemo import formats
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.facts import Doc, Headings
from mnemo.core.model.refs import AS_TEXT
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.generator import paths_rooted_or_beside
from mnemo.features.links.sites.options import option_list
from mnemo.features.links.sites.routes import site_key
from mnemo.features.links.sites.site import Site
from mnemo.formats.sphinx import EQUATION, equation_id, label_name, object_names

# The name of the option that lists the suffixes in `source_suffix`.
SOURCE_SUFFIXES = "source suffixes"

# By site, the files that are guests, or that include other files.
_HOSTS = NameKind("sphinx host", bool)
# By site, the pages that may describe objects, terms or equations.
_DESCRIBING = NameKind("sphinx objects", bool)


def files_with_more_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield the index entries which say that a file may bring names that are not indexed."""
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "sphinx" or workspace.snapshot.node(path) is None:
        return
    if not formats.doc_format(path):
        if path.endswith(tuple(option_list(site, SOURCE_SUFFIXES))):
            yield _HOSTS, site_key(site, ""), True
        return
    doc = workspace.doc(path)
    if any(ref.inclusion == AS_TEXT for ref in doc.refs):
        yield _HOSTS, site_key(site, ""), True
    if doc.generated or any(anchor.startswith(EQUATION) for anchor in doc.anchors):
        yield _DESCRIBING, site_key(site, ""), True


def guests_of_site(workspace: Workspace, site: Site) -> list[str]:
    """Return the guests of all the site's pages."""
    return workspace.once_with_lookups(_guests_at_key, site_key(site, ""))


def _guests_at_key(workspace: Workspace, key: str) -> list[str]:
    guests = set()
    for host in workspace.files_defining(_HOSTS, key):
        guests.update(guests_of(workspace, host.path))
    return sorted(guests)


def guests_of(workspace: Workspace, page: str) -> list[str]:
    """Return the guests among a page and the files that it includes, at any depth."""
    site = site_of(workspace.scope, page)
    if site is None:
        return []
    files = [page]
    seen = {page}
    # The list grows while it is read.
    for file in files:
        for included in _files_included_by(workspace, site, file, page):
            if included not in seen:
                seen.add(included)
                files.append(included)
    return [file for file in files if _is_guest(workspace, file)]


def _is_guest(workspace: Workspace, path: str) -> bool:
    site = site_of(workspace.scope, path)
    if site is None:
        return formats.doc_format(path) != formats.RST
    return site.kind != "sphinx" or not formats.doc_format(path)


def _as_sphinx_reads(workspace: Workspace, path: str) -> list[Doc]:
    if _is_guest(workspace, path):
        return readings(workspace, path)
    return [workspace.doc(path)]


def _files_included_by(workspace: Workspace, site: Site, file: str, page: str) -> Iterator[str]:
    """Yield the files whose text `file` includes, where it is `page` or a part of that."""
    docs = _as_sphinx_reads(workspace, file)
    addresses = [ref.text for doc in docs for ref in doc.refs if ref.inclusion == AS_TEXT]
    for address in addresses:
        for source in (file, page):
            for path in paths_rooted_or_beside(site.page_folders[0].folder, source, address):
                if found := workspace.find(path):
                    yield found.path


def _formats_of(guest: str) -> list[str]:
    """Return the formats that a guest may be in. Its includer or `conf.py` decides which."""
    if formats.doc_format(guest) == formats.MARKDOWN:
        return [formats.MYST]
    return [formats.RST, formats.MYST]


def readings(workspace: Workspace, guest: str) -> list[Doc]:
    """Return a guest as Sphinx may read it, once for each format that it may be in."""
    return workspace.once_per_file(_readings, guest)


def _readings(workspace: Workspace, guest: str) -> list[Doc]:
    docs = []
    for doc_format in _formats_of(guest):
        options = workspace.scope.doc_options(guest)._replace(format=doc_format)
        docs.append(workspace.facts_with(workspace.scope.readers.doc, guest, options) or Doc())
    return docs


def titles_of_guest(workspace: Workspace, guest: str) -> list[str]:
    """Return the titles of a guest's sections, as labels."""
    titles = []
    for doc_format in _formats_of(guest):
        options = workspace.scope.doc_options(guest)._replace(format=doc_format)
        headings = workspace.facts_with(workspace.scope.readers.headings, guest, options)
        titles += [label_name(heading.title) for heading in (headings or Headings()).defs]
    return titles


def has_guest_anchor(workspace: Workspace, page: str, anchor: str) -> bool:
    """Return whether a guest gives a page an anchor by MyST's syntax, as `(name)=` does."""
    for guest in guests_of(workspace, page):
        if anchor in workspace.doc(guest).anchors:
            continue
        if any(anchor in doc.anchors for doc in readings(workspace, guest)):
            return True
    return False


def is_described(workspace: Workspace, site: Site, name: str) -> bool:
    """Return whether a page seems to describe an object, a term or an equation of this name."""
    # The module or the class of `mill.weave` may be given apart from its signature.
    spellings = {name, name.rpartition(".")[2], equation_id(name)}
    pages = [page.path for page in workspace.files_defining(_DESCRIBING, site_key(site, ""))]
    for page in (*pages, *guests_of_site(workspace, site)):
        if not spellings.isdisjoint(workspace.once_per_file(_described_in, page)):
            return True
    return False


def _described_in(workspace: Workspace, path: str) -> set[str]:
    names = object_names(workspace.text(path).decode())
    for doc in _as_sphinx_reads(workspace, path):
        names.update(anchor for anchor in doc.anchors if anchor.startswith(EQUATION))
    return names - {""}
