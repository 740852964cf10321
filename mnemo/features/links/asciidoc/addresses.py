"""What an AsciiDoc address says: its file and its id, and the places that it starts from."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.model import paths
from mnemo.core.model.refs import Ref
from mnemo.core.model.text import nfc
from mnemo.core.refs.kind import Cited
from mnemo.features.links.addresses import spelled_path, split_link
from mnemo.features.links.asciidoc.documents import documents_of, why_context_is_unknown
from mnemo.features.links.sites import antora
from mnemo.formats.asciidoc import IMAGE_MACRO, INCLUDE_DIRECTIVE, LINK_MACRO, SHORTHAND, XREF
from mnemo.formats.asciidoc.attributes import Values, expanded, merged
from mnemo.formats.asciidoc.inline import is_url
from mnemo.formats.asciidoc.steps import IMAGES_FOLDER

# The suffixes that `<<a.adoc#id>>` may have. Asciidoctor replaces each by that of its output.
SOURCE_SUFFIXES = (".adoc", ".asciidoc", ".asc", ".ad", ".txt")
USUAL_IMAGES_FOLDER = "images"
ONLY_ALONE = "it works where the file is read alone, outside the document that includes it"


class Address(NamedTuple):
    # Empty for an id in the reference's own document.
    file: str
    name: str


class Base(NamedTuple):
    """A place that an address may start from."""

    # The file from whose folder, or in whose module, it is looked up.
    page: str
    # For an image, the value of `imagesdir`.
    subfolder: str = ""
    # Why a build may not look there, if it may not.
    doubt: str = ""

    def path_of(self, file: str) -> str:
        return spelled_path(self.page, posixpath.join(self.subfolder, file))

    @property
    def folder(self) -> str:
        return self.path_of(".")

    @property
    def is_url(self) -> bool:
        return is_url(IMAGE_MACRO, self.subfolder)


def split_address(ref: Ref, text: str) -> Address:
    """Divide `text`, a reference's address with its attributes filled in, into file and id."""
    if ref.kind == INCLUDE_DIRECTIVE:
        return Address(text, "")
    if ref.kind != XREF:
        written, fragment = split_link(text)
        return Address(unquote(written), fragment if ref.kind == LINK_MACRO else "")
    file, hash_sign, name = text.partition("#")
    is_shorthand = ref.qualifier == SHORTHAND
    has_suffix = "." in paths.name(file)
    if not hash_sign and (is_shorthand or not has_suffix):
        return Address("", nfc(text))
    is_whole_name = file.endswith(SOURCE_SUFFIXES) if is_shorthand else has_suffix
    if file and not is_whole_name:
        file += ".adoc"
    return Address(file, nfc(name))


def sources_of(kind: str, path: str) -> list[str]:
    """Return the files that may stand behind a path: `a.html` is built from `a.adoc`."""
    stem, dot, suffix = path.rpartition(".")
    is_built = kind in (XREF, LINK_MACRO) and dot + suffix == ".html"
    if is_built or (kind == XREF and dot + suffix == ".adoc"):
        return [path, f"{stem}.adoc", f"{stem}.asciidoc"]
    return [path]


def values_for(cited: Cited, name: str) -> Values:
    """Return the values that an attribute may have for a reference, in any of its documents."""
    workspace, path, _ = cited
    values: list[str | None] = []
    for document in documents_of(workspace, path):
        values += document.values_in(path, name)
    return merged(values)


def filled_in(cited: Cited, text: str) -> Values:
    """Return what a part of a reference's address may be, once its attributes are filled in."""
    return expanded(text, lambda name: values_for(cited, name))


def bases_of(cited: Cited) -> list[Base]:
    """Return the places from which a reference's address may start, the surest first.

    An include starts at its own file. All else starts at the top file of the document.
    """
    workspace, path, ref = cited
    if ref.kind == INCLUDE_DIRECTIVE:
        return [Base(path)]
    documents = documents_of(workspace, path)
    if antora.resource_at(workspace.scope, path):
        # Antora sets `imagesdir` itself.
        return [Base(document.root) for document in documents]

    bases = []
    for document in documents:
        subfolders = document.values_in(path, IMAGES_FOLDER) if ref.kind == IMAGE_MACRO else [""]
        bases += [Base(document.root, subfolder or "") for subfolder in subfolders]
    if bases[0].page != path:
        bases += [Base(path, base.subfolder, ONLY_ALONE) for base in bases]
        bases.append(Base(path, doubt=ONLY_ALONE))

    by_folder: dict[str, Base] = {}
    for base in bases:
        by_folder.setdefault(base.folder, base)
    return list(by_folder.values())


def guessed_bases(cited: Cited) -> list[Base]:
    """Return where builds commonly put `imagesdir`, for an image whose document leaves it open."""
    workspace, path, ref = cited
    if ref.kind != IMAGE_MACRO or antora.resource_at(workspace.scope, path):
        return []
    if None not in values_for(cited, IMAGES_FOLDER):
        return []
    doubt = "the build may set `imagesdir` to the folder that has it"
    folders = [paths.child(folder, USUAL_IMAGES_FOLDER) for folder in paths.ancestors(path)]
    return [Base(path, f"/{folder}", doubt) for folder in folders]


def intended_path(cited: Cited) -> str | None:
    """Return the path that a reference asks for, or None if that depends on the build."""
    workspace, path, ref = cited
    file = split_address(ref, ref.text).file
    if not file or "{" in ref.text or file.startswith("/"):
        return None
    if antora.resource_at(workspace.scope, path):
        return None
    if ref.kind != INCLUDE_DIRECTIVE and why_context_is_unknown(workspace, path):
        return None
    if ref.kind == IMAGE_MACRO and None in values_for(cited, IMAGES_FOLDER):
        return None
    base, *others = [base for base in bases_of(cited) if not base.doubt]
    if others or base.is_url:
        return None
    return base.path_of(file)
