"""Writing an AsciiDoc reference anew, for a target that has moved or has another id."""

import re
from collections.abc import Iterator
from itertools import product

from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.refs import Target
from mnemo.core.refs.kind import Cited
from mnemo.features.links.addresses import percent_encode, plain_address
from mnemo.features.links.asciidoc.addresses import (
    USUAL_IMAGES_FOLDER,
    Base,
    bases_of,
    filled_in,
    guessed_bases,
    sources_of,
    split_address,
)
from mnemo.features.links.asciidoc.documents import document_at, documents_of
from mnemo.features.links.heading_moves import anchor_moves
from mnemo.features.links.sites import antora
from mnemo.formats import ASCIIDOC, doc_format
from mnemo.formats.asciidoc import INCLUDE_DIRECTIVE, LINK_MACRO, XREF
from mnemo.formats.asciidoc.document import Document, Home

# Asciidoctor replaces these before it reads a macro: `a--b` gets a dash, and `__a__` emphasis.
_INLINE_MARKUP = r"""[*`^~+<>&'"#?\\]|__|--|\.\.\.|\((?:C|R|TM)\)|(?<![^\W_])_[^/]*_(?![^\W_])"""
_ATTRIBUTE_OR_BRACKET = r"[{}\[\]]"
# As in `guide{outfilesuffix}`.
_ATTRIBUTE_AS_SUFFIX = r"(?<=[^/}])\{[\w-]+\}\Z"


def spellings(cited: Cited, was: Target, target: Target) -> Iterator[str]:
    """Yield candidate addresses of `target`, for a reference that led to `was`."""
    ref = cited.ref
    written, tail = _split_written(cited)
    if ref.kind == XREF and not written:
        # It names no file, and needs none while the target stays in its document.
        for name in _names_for(cited, was, target):
            yield "#" + name if tail.startswith("#") else name
        tail = f"#{target.name}"
    elif ref.kind != INCLUDE_DIRECTIVE and target.name != was.name:
        tail = f"{tail.partition('#')[0]}#{target.name}"
    if written or ref.kind != XREF:
        yield written + tail
    for file in _files_for(cited, written, was.path, target.path):
        yield file + tail


def _split_written(cited: Cited) -> tuple[str, str]:
    """Divide an address as it is written into its file and the rest, such as `#id`."""
    ref = cited.ref
    if ref.kind == INCLUDE_DIRECTIVE:
        return ref.text, ""
    if not split_address(ref, ref.text).file:
        return "", ref.text
    file = re.split("[#?]", ref.text)[0]
    return file, ref.text.removeprefix(file)


def _names_for(cited: Cited, was: Target, target: Target) -> Iterator[str]:
    """Yield the target's id, after its title if the reference named its old target by title."""
    workspace, path, ref = cited
    if ref.text.removeprefix("#") != was.name:
        for document in documents_of(workspace, path):
            for words, name in document.id_by_reftext.items():
                if name == target.name:
                    yield words
    yield target.name


def _files_for(cited: Cited, written: str, was: str, target: str) -> Iterator[str]:
    """Yield ways to write the file `target` that keep the attributes around the old address."""
    kind = cited.ref.kind
    ending = re.search(_ATTRIBUTE_AS_SUFFIX, written)
    after = ending[0] if ending else ""
    before = written[: written.removesuffix(after).rfind("}") + 1]
    middle = written.removeprefix(before).removesuffix(after)
    for start, end in product(filled_in(cited, before), filled_in(cited, after)):
        if start is None or end is None:
            continue
        old = start + middle + end
        for address in _addresses_for(cited, old, was, target):
            file = _with_suffix_as_in(old, address, kind, was)
            if not file.startswith(start) or not file.endswith(end):
                continue
            # Antora's `{partialsdir}` is `partial$`, and a slash is written after it.
            slash = "/" if start.endswith("$") and middle.startswith("/") else ""
            if plain := escaped_file(kind, file.removeprefix(start).removesuffix(end), middle):
                yield before + slash + plain + after


def _addresses_for(cited: Cited, old: str, was: str, target: str) -> Iterator[str]:
    workspace, path, ref = cited
    bases = bases_of(cited)
    resource = antora.resource_at(workspace.scope, bases[0].page)
    if resource and (family := antora.default_family(ref.kind, old)):
        pages = [antora.resource_at(workspace.scope, base.page) for base in bases]
        yield from antora.resource_ids(workspace.scope, pages, old, target, family)
        return
    base = _base_in_use(cited, bases, old, was)
    if resource and ref.kind == INCLUDE_DIRECTIVE:
        # Antora reads no file outside a component's families, and by a path none in another one.
        included = antora.resource_at(workspace.scope, target)
        if included is None or included.site != resource.site:
            yield from antora.resource_ids(workspace.scope, [resource], old, target, "")
            return
    if base and not f"{base.folder}/".startswith("../"):
        yield plain_address(paths.child(base.folder, paths.name(path)), old, target)


def _base_in_use(cited: Cited, bases: list[Base], old: str, was: str) -> Base | None:
    """Return the base from which the address `old` led to the file `was`, if that is certain."""
    kind = cited.ref.kind
    file = split_address(cited.ref, f"{old}#" if kind == XREF else old).file
    if not file:
        return bases[0]
    for base in (*bases, *guessed_bases(cited)):
        if was in sources_of(kind, base.path_of(file)):
            return base
    # The base itself has moved, and among several there is no telling which it was.
    was_guessed = guessed_bases(cited) and f"/{was}".endswith(f"/{USUAL_IMAGES_FOLDER}/{file}")
    if len(bases) > 1 or was_guessed:
        return None
    return bases[0]


def _with_suffix_as_in(old: str, file: str, kind: str, was: str) -> str:
    """Give a doc's address the `.html` that the old one had, or none where that had none."""
    if kind not in (XREF, LINK_MACRO) or doc_format(file) != ASCIIDOC:
        return file
    stem = file.rpartition(".")[0]
    if old.endswith(".html") and not was.endswith(".html"):
        return f"{stem}.html"
    has_no_suffix = old and "." not in paths.name(old)
    if kind == XREF and has_no_suffix and "." not in paths.name(stem):
        return stem
    return file


def escaped_file(kind: str, file: str, written: str) -> str | None:
    """Return a file's address as a macro of this kind must have it, or None if it cannot."""
    if kind == LINK_MACRO:
        return re.sub(_INLINE_MARKUP, _percent_escapes, percent_encode(file, written))
    if re.search(_ATTRIBUTE_OR_BRACKET, file):
        return None
    if kind != INCLUDE_DIRECTIVE and re.search(f"%|{_INLINE_MARKUP}", file):
        return None
    return file


def _percent_escapes(markup: re.Match[str]) -> str:
    return re.sub(r"[^A-Za-z0-9%\x80-\U0010ffff]", lambda sign: f"%{ord(sign[0]):02X}", markup[0])


def renamed_id(change: Change, target: Target) -> str | None:
    """Return the id that the target's heading has after a change, or None if it is no id.

    An id that is no heading's, or on which the target's documents disagree, stays as it is.
    """
    before = change.before
    new_ids = set()
    for document in (*documents_of(before, target.path), document_at(before, target.path)):
        if home := document.ids.get(target.name):
            after = document_at(change.after, change.new_path(document.root))
            new_ids.add(_id_after(change, home, after, target.name))
    if not new_ids:
        return None
    return new_ids.pop() if len(new_ids) == 1 else target.name


def _id_after(change: Change, home: Home, after: Document, old_id: str) -> str:
    """Follow a heading by the anchor that its file alone gives it, and return its new id."""
    if home.heading < 0 or doc_format(home.file) != ASCIIDOC:
        return old_id
    old_anchor = change.before.headings(home.file)[home.heading].names[0]
    new_anchor = anchor_moves(change, home.file).get(old_anchor, old_anchor)
    file = change.new_path(home.file)
    for index, heading in enumerate(change.after.headings(file)):
        if heading.names[0] != new_anchor:
            continue
        ids = after.ids_by_home.get(Home(file, index), [])
        # An id that is kept as an anchor of its own, beside the heading's new one, still works.
        is_kept = old_id in ids or after.ids.get(old_id) == Home(file)
        if ids and not is_kept:
            return ids[0]
    return old_id
