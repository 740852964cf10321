"""AsciiDoc's cross references, links, images and includes.

Every check loads these classes, so the rest of this folder is imported only when one is used.
"""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import LINK, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.similarity import MISSPELT_HEADING
from mnemo.core.refs.kind import Cited, Closest, Fault, Form, RefKind
from mnemo.features.links.includes import Include
from mnemo.features.links.link import Link
from mnemo.features.links.scope import site_of
from mnemo.features.links.suggestions import likely_file
from mnemo.formats import ASCIIDOC, doc_format
from mnemo.formats.asciidoc import IMAGE_MACRO, INCLUDE_DIRECTIVE, LINK_MACRO, XREF

_NOUNS = {XREF: "cross references to docs", IMAGE_MACRO: "images", INCLUDE_DIRECTIVE: "includes"}


class AsciiDocReference(Link):
    """A reference whose text is its address as it is written, and whose span is just that."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        from mnemo.features.links.asciidoc.resolving import resolve_reference

        cited = Cited(workspace, path, ref)
        if _is_url_of_a_site(cited):
            return Link().resolve(*_as_link(cited))
        return resolve_reference(cited)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        if cited.ref.kind == INCLUDE_DIRECTIVE:
            return Include().fault(cited, sought)
        return super().fault(cited, sought)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return a working address whose file or id is like the missing one, if there is one."""
        from mnemo.features.links.asciidoc.documents import documents_of

        workspace, path, ref = cited
        if not sought.targets or sought.is_built:
            return None
        missing = sought.targets[0]
        if sought.reach == Reach.NO_FILE:
            likely = Target(likely_file(workspace, missing.path, closest) or "", missing.name)
        elif ref.kind != INCLUDE_DIRECTIVE and doc_format(missing.path) == ASCIIDOC:
            ids = documents_of(workspace, missing.path)[0].ids
            likely = Target(missing.path, closest(missing.name, ids, MISSPELT_HEADING) or "")
        else:
            return None
        if not likely.path or (missing.name and not likely.name):
            return None
        for respelled in self.respell(cited, missing, likely):
            if self.resolve(workspace, path, respelled).found == (likely,):
                return respelled.text
        return None

    def form(self, cited: Cited) -> Form | None:
        from mnemo.features.links.asciidoc.addresses import split_address

        if _is_url_of_a_site(cited) or cited.ref.kind == LINK_MACRO:
            return super().form(_as_link(cited))
        site = site_of(cited.workspace.scope, cited.path)
        address = split_address(cited.ref, cited.ref.text)
        # In Antora, what stands before a colon is another module or component.
        traits = (site and site.root, address.file.rpartition(":")[0])
        if address.name:
            return Form("cross references to ids", traits)
        return Form(_NOUNS[cited.ref.kind], traits)

    def with_form(self, workspace: Workspace, path: str, form: Form, refs: list[Ref]) -> list[Ref]:
        return RefKind.with_form(self, workspace, path, form, refs)

    def renamed(self, change: Change, target: Target) -> str:
        from mnemo.features.links.asciidoc.respelling import renamed_id

        is_id = target.name and doc_format(target.path) == ASCIIDOC
        new_id = renamed_id(change, target) if is_id else None
        return new_id or super().renamed(change, target)

    def split_off(self, change: Change, target: Target) -> Target | None:
        """Return where a heading has moved to, unless that is in the same document."""
        from mnemo.features.links.asciidoc.documents import documents_of

        moved = super().split_off(change, target)
        if moved is None:
            return None
        for document in documents_of(change.after, change.new_path(target.path)):
            if moved.path in document.files:
                return None
        return moved

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        from mnemo.features.links.asciidoc.respelling import spellings

        if _is_url_of_a_site(cited):
            for link in Link().respell(_as_link(cited), was, target):
                yield link._replace(kind=cited.ref.kind)
        else:
            for text in spellings(cited, was, target):
                yield cited.ref._replace(text=text)

    def intended_path(self, cited: Cited) -> str | None:
        """Return the path that the reference asks for, if only one base and no attribute decide."""
        from mnemo.features.links.asciidoc.addresses import intended_path

        if _is_url_of_a_site(cited):
            return Link().intended_path(_as_link(cited))
        return intended_path(cited)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        return [Splice(cited.ref.start, cited.ref.end, new.text)]


KINDS: dict[str, RefKind] = dict.fromkeys(
    (XREF, LINK_MACRO, IMAGE_MACRO, INCLUDE_DIRECTIVE), AsciiDocReference()
)


def _is_url_of_a_site(cited: Cited) -> bool:
    """Tell whether a link or an image is a plain URL in a page of a site such as Hugo's."""
    from mnemo.features.links.asciidoc.addresses import Base, bases_of

    workspace, path, ref = cited
    if ref.kind not in (LINK_MACRO, IMAGE_MACRO) or ref.notation:
        return False
    site = site_of(workspace.scope, path)
    if site is None or site.kind == "antora" or "{" in ref.text or ref.text.startswith("#"):
        return False
    return bases_of(cited) == [Base(path)]


def _as_link(cited: Cited) -> Cited:
    return cited._replace(ref=cited.ref._replace(kind=LINK))
