"""Sphinx: pages are named by path or by label, and its extensions define more of both."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo import formats
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Definition, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import (
    FROM_ROOT,
    IN_HTML,
    IN_LINK,
    INCLUDE,
    LINK,
    PAGE,
    Reach,
    Ref,
    Resolution,
    Target,
)
from mnemo.features.links.addresses import is_route, on_github, split_link
from mnemo.features.links.names import LABELS
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites import sphinx_names, sphinx_settings
from mnemo.features.links.sites.exclusions import fits_sphinx_pattern
from mnemo.features.links.sites.generator import (
    Generator,
    folders_named,
    found_or_ambiguous,
    paths_rooted_or_beside,
    ref_at,
    with_endings,
)
from mnemo.features.links.sites.options import is_on, option_list, switch
from mnemo.features.links.sites.routes import without_suffix
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import PageFolder, Site, Unknown
from mnemo.features.links.sites.unbuilt import is_unpublished
from mnemo.features.links.sites.urls import base_words
from mnemo.formats import doc_format
from mnemo.formats.sphinx import ANY_SUFFIX, label_name

_MARKDOWN_READERS = r"myst|recommonmark|m2r"
# The pages and labels that every site has.
_BUILT_IN = ("self", "genindex", "modindex", "py-modindex", "search")
# A destination that ends like this is a file, and not a dotted name such as `mill.Loom`.
_ASSET_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".pdf")
# What `figure.*` may stand for, in the order that the HTML builder prefers.
_IMAGE_SUFFIXES = (".svg", ".png", ".gif", ".jpg", ".jpeg", ".webp", ".svgz", ".pdf", ".eps")
# The URLs of what every build writes besides its pages, and of what its theme may bring.
_BUILT_URL = (
    r"(?:\A|/)(?:_(?:sources|images|downloads|modules)/|(?:objects\.inv|searchindex\.js)\Z)"
)
_THEME_URL = r"(?:\A|/)_static/"

# The names of a site's options.
_EXCLUDED = "exclude_patterns"
# Why it may have labels that no page defines, or "". That is no `Doubt`, since intersphinx or
# autodoc adds no anchor to a page that does not ask for it.
_WHY_MORE_LABELS = "why more labels"
_TITLES_ARE_LABELS = "titles are labels"
_LABELS_START_WITH_PAGE = "labels start with page"
# Its settings may add text, with targets in it, to every page.
MAY_ADD_TARGETS = "may add targets"


class Sphinx(Generator):
    title = "Sphinx"
    suffixes = (".rst", ".md", ".ipynb", ".txt")

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that a `conf.py` describes, or None if that file is not Sphinx's.

        Its options record what the extensions may add, such as labels or pages, so that a reference
        to those is not called broken.
        """
        has_index = "index.rst" in workspace.snapshot.children(root)
        if not sphinx_settings.are_typical(settings) and not has_index:
            return None
        may_have_any_extension = sphinx_settings.may_have_any_extension(settings)
        adds_text = bool(settings.under("rst_epilog") or settings.under("rst_prolog"))
        starts_with_page = settings.text("autosectionlabel_prefix_document", if_computed="true")
        excluded = sphinx_settings.exclude_patterns(workspace, root, settings)
        suffixes = sphinx_settings.source_suffixes(settings)
        options = (
            (_WHY_MORE_LABELS, sphinx_settings.why_more_labels(settings)),
            switch(_TITLES_ARE_LABELS, sphinx_settings.has_extension(settings, "autosectionlabel")),
            switch(_LABELS_START_WITH_PAGE, starts_with_page == "true"),
            switch(MAY_ADD_TARGETS, may_have_any_extension or adds_text),
            base_words(*settings.values("project"), *settings.values("html_baseurl")),
            *((_EXCLUDED, pattern) for pattern in excluded),
            *((sphinx_names.SOURCE_SUFFIXES, suffix) for suffix in suffixes),
        )

        # Without an extension that reads them, `.md` files are not pages, which "" says.
        markdown = ""
        if may_have_any_extension or sphinx_settings.has_extension(settings, _MARKDOWN_READERS):
            markdown = formats.MYST
        slugs = "any" if settings.under("myst_heading_slug_func") else "myst"
        return Site(
            "sphinx",
            root,
            (PageFolder(root),),
            static=(root, *folders_named(root, settings.values("html_extra_path"))),
            # `conf.py` need not say where the site is published.
            base="",
            slugs=slugs,
            markdown=markdown,
            doubts=tuple(sphinx_settings.doubts(settings, self.suffixes)),
            options=options,
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return the page's routes with the `html` and the `dirhtml` builder."""
        return [f"/{stem}.html", f"/{stem}/"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the pages that the redirects in `conf.py` lead to."""
        for setting in sphinx_settings.redirect_targets(settings):
            yield ref_at(setting, LINK, FROM_ROOT)

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return that `exclude_patterns` names a page. An image or a download is still copied."""
        patterns = tuple(option_list(site, _EXCLUDED))
        if not patterns or not doc_format(path) or not site.page_folder_of(path):
            return ""
        if fits_sphinx_pattern(patterns, paths.relative(path, site.page_folders[0].folder)):
            return f"is excluded by `{_EXCLUDED}`"
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address may name. Only an include must spell the suffix."""
        # Sphinx leaves raw HTML as it is, so the address is a URL.
        if ref.notation in (IN_HTML, FROM_ROOT):
            return []
        named = paths_rooted_or_beside(site.page_folders[0].folder, source, address)
        if ref.kind == INCLUDE:
            return named
        if address.endswith(ANY_SUFFIX):
            capitals = map(str.upper, _IMAGE_SUFFIXES)
            return named + with_endings(map(without_suffix, named), (*_IMAGE_SUFFIXES, *capitals))
        return with_endings(named, ("", *self.suffixes))

    def intended_path(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """Return the repository path that a reference points at, even if nothing is there.

        Return None for a built-in page such as `genindex`, and for `[text](word)`, which may be a
        label.
        """
        if _is_built_in_page(ref):
            return None
        may_be_label = ref.kind == LINK and ref.is_plain_link and "/" not in ref.text
        if may_be_label and not doc_format(ref.text.partition("#")[0]):
            return None
        return super().intended_path(workspace, site, source, ref)

    def anchor_elsewhere(self, workspace: Workspace, site: Site, name: str) -> Resolution | None:
        """Return the label `name` in any page of the site, or None if it is surely not defined.

        MyST reads `[text](#name)` as such a label, or as an object, if its page has no such anchor.
        """
        name = label_name(unquote(name))
        label = find_label(workspace, site, name)
        if not label.dangles:
            return label
        if sphinx_names.is_described(workspace, site, name):
            return Resolution(Reach.GUESSED)
        return None

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to or, for `[text](word)`, the label `word`.

        A word that is neither is broken, unless an extension may define it, as it may `mill.Loom`.
        """
        if _is_built_in_page(ref):
            # A page such as `genindex` always exists, and has no source file.
            return Resolution(Reach.GUESSED)
        as_file = super().locate(workspace, site, source, ref)
        if as_file.reach == Reach.FOUND:
            page, fragment = as_file.targets[0]
            if fragment and sphinx_names.has_guest_anchor(workspace, page, fragment):
                return as_file._replace(reach=Reach.GUESSED)
            return _without_suffixed_name(ref, as_file)
        if as_file.dangles and ref.text.endswith(ANY_SUFFIX):
            return as_file._replace(cause=f"no image fits `{ref.text}`")
        if ref.kind != LINK:
            return as_file
        if not ref.is_plain_link or "#" in ref.text:
            return _as_possible_url(workspace, site, source, ref, as_file)

        # MyST also takes a destination for a label, or for an object such as a Python function.
        name = label_name(unquote(ref.text))
        as_label = find_label(workspace, site, name, source)
        if as_label.reach in (Reach.FOUND, Reach.AMBIGUOUS):
            return as_label
        if "/" in ref.text:
            return _as_possible_url(workspace, site, source, ref, as_file)
        if doc_format(ref.text) or ref.text.endswith(_ASSET_SUFFIXES):
            return as_file
        if as_label.dangles and sphinx_names.is_described(workspace, site, name):
            return Resolution(Reach.GUESSED)
        if as_label.dangles and "." not in ref.text:
            sought = Target(paths.child(paths.parent(source), ref.text))
            cause = f"no page or label is called `{ref.text}`"
            return Resolution(Reach.NO_FILE, (sought,), cause=cause)
        return Resolution(Reach.UNKNOWN, cause=as_label.cause or "an extension may define it")


def _without_suffixed_name(ref: Ref, found: Resolution) -> Resolution:
    """Return `found`, or a missing page if a `doc` role spells the page's suffix."""
    written, _ = split_link(ref.text)
    if ref.surrounding != IN_LINK or paths.name(written) != paths.name(found.targets[0].path):
        return found
    cause = f"no page is called `{written}`, since a page's name has no suffix"
    return Resolution(Reach.NO_FILE, found.targets, cause=cause)


def _as_possible_url(
    workspace: Workspace, site: Site, source: str, ref: Ref, missed: Resolution
) -> Resolution:
    """Return `UNKNOWN` for a link that was not found and may be a URL, or else `missed`.

    The builder, the theme and the host all add routes, and `conf.py` need not name any of them.
    """
    written, _ = split_link(ref.text)
    if missed.dangles and ref.notation == IN_HTML:
        if re.search(_BUILT_URL, written):
            return Resolution(Reach.UNKNOWN, cause="the build writes such files", is_built=True)
        if re.search(_THEME_URL, written):
            return Resolution(Reach.UNKNOWN, cause="the theme or `html_static_path` may bring it")
    may_be_url = is_route(written) or (written.startswith("/") and not doc_format(written))
    if not missed.dangles or not may_be_url:
        return missed
    sought = missed.targets[0].path
    if workspace.find(sought) and is_unpublished(workspace, site, sought):
        return missed
    found = on_github(workspace, source, ref.text).found
    return Resolution(Reach.UNKNOWN, found, cause="the build may add it")


def _is_built_in_page(ref: Ref) -> bool:
    """Return whether a reference names a page that Sphinx always builds, such as `genindex`."""
    return ref.kind == PAGE and ref.text.lstrip("/") in _BUILT_IN


def _labels_in(workspace: Workspace, path: str) -> list[str]:
    """Return the labels that a doc defines, with those that autosectionlabel makes of titles."""
    site = site_of(workspace.scope, path)
    labels = list(workspace.doc(path).labels)
    if site is None or not is_on(site, _TITLES_ARE_LABELS):
        return labels
    prefix = ""
    if is_on(site, _LABELS_START_WITH_PAGE):
        # With `autosectionlabel_prefix_document`, a label reads `guide/setup:Title`.
        prefix = without_suffix(paths.relative(path, site.page_folders[0].folder)) + ":"
    for heading in workspace.headings(path):
        labels.append(label_name(prefix + heading.title))
    return labels


def _may_be_read_by_sphinx(workspace: Workspace, path: str) -> bool:
    """Return whether a doc's labels belong in the index, because a Sphinx site may read it.

    An `.rst` file outside every site counts if there is a Sphinx site, as a page may include it.
    """
    if own_site := site_of(workspace.scope, path):
        return own_site.kind == "sphinx" and bool(doc_format(path))
    return path.endswith(".rst") and any(
        site.kind == "sphinx" for site in sites_of(workspace.scope)
    )


def label_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield a doc's labels, for the index to keep."""
    if _may_be_read_by_sphinx(workspace, path):
        for label in _labels_in(workspace, path):
            yield LABELS, label, True


def all_labels(workspace: Workspace, top: str) -> list[str]:
    """Return the labels of every doc below the folder `top`."""
    labels = []
    for path in workspace.snapshot.walk(top):
        if path.endswith((".rst", ".md")) and _may_be_read_by_sphinx(workspace, path):
            labels += _labels_in(workspace, path)
    return labels


def find_label(workspace: Workspace, site: Site, name: str, source: str = "") -> Resolution:
    """Resolve a Sphinx label to the doc that defines it, in this site or outside every site.

    A built-in label such as `genindex` is accepted with no target (`GUESSED`). A missing one is
    `UNKNOWN` if an extension or an unreadable setting may define it, and otherwise `NO_NAME`.
    If `source` cites it and is published, a label in a page that is left out does not count.
    """
    is_cited_in_build = bool(source) and not is_unpublished(workspace, site, source)
    targets = []
    for doc in workspace.files_defining(LABELS, name):
        if is_cited_in_build and is_unpublished(workspace, site, doc.path):
            continue
        if site_of(workspace.scope, doc.path) in (site, None):
            targets.append(Target(doc.path, name))
    if defined := found_or_ambiguous(targets):
        return defined
    if name in _BUILT_IN:
        return Resolution(Reach.GUESSED)
    for guest in sphinx_names.guests_of_site(workspace, site):
        if _guest_has_label(workspace, site, guest, name):
            return Resolution(Reach.FOUND, (Target(guest, name),))
    if cause := site.option(_WHY_MORE_LABELS) or site.doubt_about(Unknown.ANCHORS):
        return Resolution(Reach.UNKNOWN, cause=cause)
    return Resolution(Reach.NO_NAME)


def _guest_has_label(workspace: Workspace, site: Site, guest: str, name: str) -> bool:
    """Return whether a file that Sphinx reads, and the index does not, defines a label."""
    if any(name in doc.labels for doc in sphinx_names.readings(workspace, guest)):
        return True
    if not is_on(site, _TITLES_ARE_LABELS):
        return False
    title = name.partition(":")[2] if is_on(site, _LABELS_START_WITH_PAGE) else name
    return title in workspace.once_per_file(sphinx_names.titles_of_guest, guest)


def renamed_label(change: Change, target: Target) -> str:
    """Return the name that a change gave a Sphinx label, or its old name if it was not renamed.

    It was renamed if no doc defines it any more, and its doc has as many labels as before, with a
    new one at the same position.
    """
    old_labels = _labels_in(change.before, target.path)
    new_labels = _labels_in(change.after, change.new_path(target.path))
    if len(old_labels) != len(new_labels) or target.name not in old_labels:
        return target.name
    if change.after.is_defined(LABELS, target.name):
        return target.name
    successor = new_labels[old_labels.index(target.name)]
    if successor in old_labels:
        return target.name
    return successor


GENERATOR: Generator = Sphinx(definers=[label_names, sphinx_names.files_with_more_names])
