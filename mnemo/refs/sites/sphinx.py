"""Sphinx: pages are named by path or by label, and its extensions define more of both."""

import re
from collections.abc import Iterator

from mnemo.extract import formats
from mnemo.extract.facts import FrontMatter
from mnemo.extract.formats import doc_format
from mnemo.extract.formats.sphinx import label_name
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.names import Definition, defines
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    IN_HTML,
    INCLUDE,
    LINK,
    PAGE,
    Reach,
    Ref,
    Resolution,
    Target,
)
from mnemo.refs.sites.generator import MAKES_FILES, Generator, beside, within
from mnemo.refs.sites.settings import Settings

_MAKES_PAGES = (
    r"autosummary|autoapi|apidoc|gallery|exhale|autodoc2|collections|external_toc|argparse"
)
# The extensions that are known to define no label.
_PLAIN = (
    r"myst|sphinx\.ext\.(?:todo|mathjax|viewcode|githubpages|ifconfig|extlinks|doctest|graphviz"
    r"|duration|autosectionlabel|imgconverter)|theme|copybutton|design|tabs|opengraph|sitemap|mermaid"
)
_BUILT_IN = ("self", "genindex", "modindex", "py-modindex", "search")


class Sphinx(Generator):
    title = "Sphinx"
    suffixes = (".rst", ".md", ".ipynb", ".txt")

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        files = workspace.snapshot.children(root)
        is_named = {"project", "extensions", "html_theme", "master_doc", "root_doc"} & set(
            settings.names()
        )
        if not is_named and "index.rst" not in files:
            return None
        listed = [
            each
            for each in settings.all
            if each.keys and each.keys[0].partition(".")[0] == "extensions"
        ]
        # Settings that are imported from elsewhere may name any extension.
        is_unknown = not is_named or any(not each.is_literal for each in listed)
        extensions = " ".join(each.value for each in listed)
        options = {
            "labels": "open"
            * (is_unknown or any(not re.search(_PLAIN, each.value) for each in listed)),
            "titles": "true" * ("autosectionlabel" in extensions),
            "prefixed": settings.text("autosectionlabel_prefix_document", unknown="true"),
            "epilog": "true"
            * bool(settings.under("rst_epilog") or settings.under("rst_prolog") or is_unknown),
        }
        extras = [
            each for name in settings.values("html_extra_path") for each in within([root], name)
        ]
        return Site(
            "sphinx",
            root,
            (Mount(root),),
            static=(root, *extras),
            base="",
            slugs="any" if settings.under("myst_heading_slug_func") else "myst",
            markdown=formats.MYST
            if is_unknown or re.search("myst|recommonmark|m2r", extensions)
            else "",
            generated=("/",),
            options=(*options.items(), *[MAKES_FILES] * bool(re.search(_MAKES_PAGES, extensions))),
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        return [f"/{stem}.html", f"/{stem}/"]

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        if ref.tie == IN_HTML:
            return []
        found = (
            within([site.mounts[0].folder], address)
            if address.startswith("/")
            else beside(source, address)
        )
        return (
            found
            if ref.kind == INCLUDE
            else [path + end for path in found for end in ("", *self.suffixes)]
        )

    def aim(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        is_built_in = ref.kind == PAGE and ref.text.lstrip("/") in _BUILT_IN
        may_be_label = ref.kind == LINK and not ref.tie and "/" not in ref.text
        if is_built_in or (may_be_label and not doc_format(ref.text.partition("#")[0])):
            return None
        return super().aim(workspace, site, source, ref)

    def anchor_elsewhere(self, workspace: Workspace, site: Site, name: str) -> Resolution | None:
        label = find_label(workspace, site, label_name(name))
        return None if label.dangles else label

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        if ref.kind == PAGE and ref.text.lstrip("/") in _BUILT_IN:
            return Resolution(Reach.GUESSED)
        found = super().locate(workspace, site, source, ref)
        if (
            found.reach == Reach.FOUND
            or ref.kind != LINK
            or ref.tie
            or re.search(r"[/#]", ref.text)
        ):
            return found
        # MyST also takes a destination for a label, or for an object such as a Python function.
        label = find_label(workspace, site, label_name(ref.text))
        if label.reach in (Reach.FOUND, Reach.AMBIGUOUS):
            return label
        if doc_format(ref.text) or re.search(r"\.(?:png|jpe?g|svg|gif|pdf)\Z", ref.text):
            return found
        if label.dangles and "." not in ref.text:
            return Resolution(
                Reach.NO_FILE,
                (Target(beside(source, ref.text)[0]),),
                cause=f"no page or label is called `{ref.text}`",
            )
        return Resolution(Reach.UNKNOWN, cause="an extension may define it")


def _labels(workspace: Workspace, path: str) -> list[str]:
    site, found = workspace.scope.site_of(path), list(workspace.doc(path).labels)
    if site and site.option("titles"):
        name = paths.relative(path, site.mounts[0].folder).rpartition(".")[0]
        prefix = f"{name}:" * (site.option("prefixed") == "true")
        found += (label_name(prefix + each.title) for each in workspace.headings(path))
    return found


@defines
def _label_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """A doc outside the site counts too, since a page may include it."""
    site = workspace.scope.site_of(path)
    is_read = site.kind == "sphinx" and doc_format(path) if site else path.endswith(".rst")
    if is_read and any(each.kind == "sphinx" for each in workspace.scope.sites):
        yield from ((names.LABELS, name, True) for name in _labels(workspace, path))


def all_labels(workspace: Workspace, top: str) -> list[str]:
    docs = (path for path in workspace.snapshot.walk(top) if path.endswith((".rst", ".md")))
    return [name for path in docs for _, name, _ in _label_names(workspace, path)]


def find_label(workspace: Workspace, site: Site, name: str) -> Resolution:
    holders = workspace.holders(names.LABELS, name)
    targets = tuple(
        Target(each.path, name)
        for each in holders
        if workspace.scope.site_of(each.path) in (site, None)
    )
    if targets:
        return Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, targets)
    if name in _BUILT_IN:
        return Resolution(Reach.GUESSED)
    if site.option("labels") or site.unread:
        return Resolution(
            Reach.UNKNOWN, cause="an extension, such as intersphinx or autodoc, may define it"
        )
    return Resolution(Reach.NO_NAME)


def renamed_label(change: Change, target: Target) -> str:
    """A new label that stands in the place of one that is gone is its new name."""
    old, new = (
        _labels(change.before, target.path),
        _labels(change.after, change.new_path(target.path)),
    )
    if (
        len(old) != len(new)
        or target.name not in old
        or change.after.is_defined(names.LABELS, target.name)
    ):
        return target.name
    successor = new[old.index(target.name)]
    return target.name if successor in old else successor


GENERATOR = Sphinx()
