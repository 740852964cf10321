"""Looking up the file and the id that an AsciiDoc reference names."""

from mnemo.core.index import names
from mnemo.core.index.ignored import MAY_BE_BUILT, is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import CONDITIONAL, FOREIGN, LOOSE, Reach, Resolution, Target
from mnemo.core.refs.kind import Cited
from mnemo.core.snapshot.tree import FILE, FOLDER
from mnemo.features.links.addresses import is_route
from mnemo.features.links.anchors import check_fragment
from mnemo.features.links.asciidoc.addresses import (
    ONLY_ALONE,
    SOURCE_SUFFIXES,
    Base,
    bases_of,
    filled_in,
    guessed_bases,
    sources_of,
    split_address,
    values_for,
)
from mnemo.features.links.asciidoc.documents import (
    document_at,
    documents_of,
    why_context_is_unknown,
)
from mnemo.features.links.sites import antora
from mnemo.formats import ASCIIDOC, doc_format
from mnemo.formats.asciidoc import IMAGE_MACRO, INCLUDE_DIRECTIVE, LINK_MACRO, XREF
from mnemo.formats.asciidoc.document import Document
from mnemo.formats.asciidoc.inline import is_url
from mnemo.formats.asciidoc.steps import IMAGES_FOLDER

_BEST_TO_WORST = (
    Reach.FOUND,
    Reach.UNKNOWN,
    Reach.UNREADABLE,
    Reach.FOREIGN,
    Reach.NO_NAME,
    Reach.NO_FILE,
)


def resolve_reference(cited: Cited) -> Resolution:
    """Return a reference's best outcome, over the values that its attributes may have."""
    outcomes = []
    for text in filled_in(cited, cited.ref.text):
        if not text or is_url(cited.ref.kind, text):
            outcomes.append(FOREIGN)
        else:
            outcomes.append(_resolve_text(cited, text))
    outcome = _best(outcomes)
    # An optional include is `LOOSE`. One that is plainly missing is never reported.
    if outcome.dangles and cited.ref.notation != LOOSE and (doubt := _why_it_may_work(cited)):
        return _unknown(outcome, doubt)
    return outcome


def _best(outcomes: list[Resolution]) -> Resolution:
    return min(outcomes, key=lambda outcome: _BEST_TO_WORST.index(outcome.reach))


def _unknown(outcome: Resolution, cause: str) -> Resolution:
    """Return an outcome as one that only a build can settle. It keeps a file that exists."""
    targets = outcome.targets if outcome.file else ()
    return Resolution(Reach.UNKNOWN, targets, outcome.searched, cause)


def _found_in_some_builds(outcome: Resolution, cause: str) -> Resolution:
    """Return the outcome of a reference whose target exists, if the build reads it so."""
    return _unknown(outcome, cause)._replace(is_built=True)


def _why_it_may_work(cited: Cited) -> str:
    """Return why a reference that leads nowhere may be no fault, or ""."""
    workspace, path, ref = cited
    if ref.notation == CONDITIONAL:
        return "it stands in an `ifdef`, which the build may skip"
    if ref.kind == IMAGE_MACRO and len(values_for(cited, IMAGES_FOLDER)) > 1:
        return "`imagesdir` depends on the build"
    if ref.kind == INCLUDE_DIRECTIVE and not antora.resource_at(workspace.scope, path):
        return ""
    return why_context_is_unknown(workspace, path)


def _resolve_text(cited: Cited, text: str) -> Resolution:
    workspace, path, ref = cited
    file, name = split_address(ref, text)
    if not file:
        return _check_name(cited, Target(path, name), documents_of(workspace, path))
    located = _locate(cited, file)
    if located.file is None:
        return located._replace(targets=tuple(Target(each.path, name) for each in located.targets))
    target = Target(located.file, name)
    if located.reach != Reach.FOUND or not name:
        checked = located._replace(targets=(target,))
    else:
        # A cross reference to another chapter of its own book is one to an id of that book.
        shared = [each for each in documents_of(workspace, path) if target.path in each.files]
        checked = _check_name(cited, target, shared)
    if ref.kind == INCLUDE_DIRECTIVE and checked.reach == Reach.FOUND:
        return _check_tags(workspace, checked, ref.qualifier)
    return checked


def _locate(cited: Cited, file: str) -> Resolution:
    """Return the file that an address leads to from the first of its bases that has it."""
    misses = []
    for base in (*bases_of(cited), *guessed_bases(cited)):
        located = _locate_from(cited, base, file)
        if located.reach == Reach.FOUND:
            return _found_in_some_builds(located, base.doubt) if base.doubt else located
        if not base.doubt:
            misses.append(located)
    return _best(misses)


def _locate_from(cited: Cited, base: Base, file: str) -> Resolution:
    workspace, _, ref = cited
    resource = antora.resource_at(workspace.scope, base.page)
    if resource and (family := antora.default_family(ref.kind, file)):
        if ref.kind == XREF:
            return antora.find_published(workspace, resource, file)
        return antora.find_resource(workspace, resource, file, family)

    path = base.path_of(file)
    is_absolute_include = ref.kind == INCLUDE_DIRECTIVE and file.startswith("/")
    if f"{path}/".startswith("../") or is_absolute_include or base.is_url:
        return FOREIGN
    for candidate in sources_of(ref.kind, path):
        if entry := workspace.find(candidate):
            if entry.kind not in (FILE, FOLDER):
                return FOREIGN
            return Resolution(Reach.FOUND, (Target(entry.path),))

    if is_ignored(workspace, path):
        return Resolution(Reach.UNKNOWN, cause=MAY_BE_BUILT, is_built=True)
    if resource and ref.kind == INCLUDE_DIRECTIVE:
        doubt = resource.why_files_may_be_added
    elif ref.kind != INCLUDE_DIRECTIVE and (resource or _is_url_in_a_site(ref.kind, base, file)):
        doubt = "it may be an address in the built site"
    else:
        doubt = ""
    if doubt:
        return Resolution(Reach.UNKNOWN, cause=doubt)
    return Resolution(Reach.NO_FILE, (Target(path),))


def _is_url_in_a_site(kind: str, base: Base, file: str) -> bool:
    """Tell whether an address looks meant for a site, as `api.html` and `/blog` do."""
    is_rooted = file.startswith("/") or base.subfolder.startswith("/")
    if kind == IMAGE_MACRO:
        return is_rooted
    return file.endswith(".html") or (is_rooted and is_route(file))


def _check_name(cited: Cited, target: Target, documents: list[Document]) -> Resolution:
    """Look for the target's id in `documents`, or if there are none in that of its own file."""
    workspace, path, ref = cited
    found = Resolution(Reach.FOUND, (target,))
    is_asciidoc = doc_format(target.path) == ASCIIDOC
    if not target.name:
        return found
    if ref.kind == LINK_MACRO or not (is_asciidoc or target.path.endswith(SOURCE_SUFFIXES)):
        on_github = check_fragment(workspace, path, found)
        if on_github.reach == Reach.FOUND or not is_asciidoc:
            return on_github

    alone = document_at(workspace, target.path)
    documents = documents or [alone]
    for document in documents:
        if name := document.find(target.name):
            return Resolution(Reach.FOUND, (Target(target.path, name),))
    missing = Resolution(Reach.NO_NAME, (target,), (target.path,), "has no anchor")
    if workspace.is_defined(names.UNREADABLE, target.path):
        return missing._replace(reach=Reach.UNREADABLE)
    if alone.find(target.name):
        return _found_in_some_builds(missing, ONLY_ALONE)
    if any(document.has_in_another_style(target.name) for document in documents):
        cause = "a heading has that id under another `idprefix` or `idseparator`, as on GitHub"
        return _found_in_some_builds(missing, cause)
    for document in documents:
        if doubt := document.why_it_may_have(target.name):
            return _unknown(missing, doubt)
    return missing


def _check_tags(workspace: Workspace, located: Resolution, tags: str) -> Resolution:
    """Return `located`, unless its file has no `tag::name[]` for one of the include's tags."""
    file = located.targets[0].path
    # A file that is too large to read has no text.
    text = workspace.text(file) if tags else b""
    for tag in tags.split(";") if text else ():
        if f"tag::{tag}[]".encode() not in text:
            return Resolution(Reach.NO_NAME, (Target(file, tag),), (file,))
    return located
