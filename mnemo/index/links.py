"""Resolving links as GitHub renders them: against the tree, with case-sensitive paths."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.extract.formats.markdown.outline import Heading, read_outline
from mnemo.extract.slugs import explicit_id, heading_anchors
from mnemo.index import names
from mnemo.index.scope import MARKDOWN_ROLES
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.text import nfc
from mnemo.snapshot.tree import FILE, FOLDER

_LINE_RANGE = re.compile(r"L([0-9]{1,9})(?:C[0-9]+)?(?:-L?([0-9]{1,9})(?:C[0-9]+)?)?")
# Browsers and GitHub's own page provide these.
_BUILT_IN = re.compile(
    r"(?i:top)|readme(?:-ov-file|-top)?|(?:user-content-)?fn(?:ref)?[-:].+|:~:.*"
)
_SITE_STYLES = ("mkdocs", "docusaurus")
# Jekyll, Hugo and mdBook.
_SITE_FILES = ("_config.yml", "hugo.toml", "hugo.yaml", "book.toml")
# Where, below such a file, the site's `/` is filled from.
_SITE_ROOTS = ("", "static", "src")
_TEMPLATE = re.compile(r"(?i)(?<![a-z])template(?![a-z])")
_STAND_IN = re.compile(r"(?i)link|url|(?:[0-9]+-example|(?:[xyn]{3,4}|yyyymmdd)(?:-[\w-]+)?)\.md")
# rustdoc's links to items. One such as `std::fmt` has already passed for a URL.
_RUST_PATH = re.compile(r"`?(?:[a-z]+@)?\w+(?:::\w+)+(?:!|\(\))?`?")


class Destination(NamedTuple):
    path: str
    # FILE or FOLDER, or empty if nothing is there.
    kind: str
    fragment: str


def split_link(link: str) -> tuple[str, str]:
    """The path as written and the decoded fragment."""
    address, _, fragment = link.partition("#")
    return address.partition("?")[0], nfc(unquote(fragment) if "%" in fragment else fragment)


def resolve_link(workspace: Workspace, source: str, link: str) -> Destination | None:
    """Where a link leads, or None if that is out of the tree's sight."""
    written, fragment = split_link(link)
    if not written:
        return Destination(source, FILE, fragment)
    folder = "" if written.startswith("/") else paths.parent(source)
    path = paths.join(folder, unquote(written).lstrip("/"))
    if path is None:
        return None
    found = workspace.find(path)
    if found is None and (written.startswith("/") or _is_page_url(written)):
        styled = workspace.scope.slug_style(source) in _SITE_STYLES
        if styled or (_is_page_url(written) and _in_generated_site(workspace, source)):
            # A site serves `page.md` as `page`, and has routes that the tree does not show.
            page = path.removesuffix(".html")
            found = workspace.find(f"{page}.md") or workspace.find(f"{page}.mdx")
            if found is None and (styled or written.startswith("/")):
                return None
    if found is None:
        is_asset = written.startswith("/") and _is_served(workspace, source, path)
        if is_asset or _is_stand_in(source, written):
            return None
        return Destination(path, "", fragment)
    return Destination(found.path, found.kind, fragment) if found.kind in (FILE, FOLDER) else None


def _is_stand_in(source: str, written: str) -> bool:
    """Whether rustdoc, or the user of a template, is to put an address in the link's place."""
    blank = _STAND_IN.fullmatch(written) and _TEMPLATE.search(paths.name(source))
    return bool(blank or _RUST_PATH.fullmatch(written))


def _is_page_url(written: str) -> bool:
    return not re.search(r"\.(?!html)\w+$", written)


def _in_generated_site(workspace: Workspace, source: str) -> bool:
    return any(True for _ in _sites(workspace, source, _SITE_FILES))


def _sites(workspace: Workspace, source: str, markers: Sequence[str]) -> Iterator[str]:
    for folder in paths.ancestors(source):
        if any(workspace.find(paths.child(folder, name)) for name in markers):
            yield folder


def _is_served(workspace: Workspace, source: str, route: str) -> bool:
    """Whether the site that holds `source` has a file at this route."""
    if route.startswith("l4b-static/"):
        # Log4brains brings these files itself.
        return any(True for _ in _sites(workspace, source, [".log4brains.yml"]))
    return any(
        workspace.find(paths.child(site, paths.child(root, route)))
        for site in _sites(workspace, source, _SITE_FILES)
        for root in _SITE_ROOTS
    )


def anchor_page(workspace: Workspace, destination: Destination) -> str:
    """The file in which the fragment is looked up: for a folder, its README."""
    if destination.kind != FOLDER:
        return destination.path
    on_site = workspace.scope.slug_style(paths.child(destination.path, "index.md")) in _SITE_STYLES
    candidates = [
        found.path
        for path in workspace.readmes(destination.path)
        if (on_site or paths.stem(path).lower() == "readme") and (found := workspace.find(path))
    ]
    return min(candidates, key=lambda path: not paths.is_markdown(path), default="")


def anchored_headings(workspace: Workspace, path: str) -> list[tuple[Heading, tuple[str, ...]]]:
    headings = read_outline(workspace.text(path)).headings
    texts = (nfc(heading.text) for heading in headings)
    return list(
        zip(headings, heading_anchors(texts, workspace.scope.slug_style(path)), strict=True)
    )


def missing_anchor(workspace: Workspace, page: str, fragment: str) -> str | None:
    """Why the fragment is not in the page, or None if it is or there is no telling."""
    if not page:
        return None if _BUILT_IN.fullmatch(fragment) else "has no README to hold"
    is_doc = bool(workspace.scope.roles(page) & MARKDOWN_ROLES)
    if is_doc or paths.is_markdown(page):
        spellings = {fragment, fragment.removeprefix("user-content-")}
        if workspace.scope.slug_style(page) == "github":
            # GitHub's page lower-cases a fragment that it does not find.
            spellings.add(fragment.lower())
        if not is_doc:
            workspace.doc(page)
        elif page != workspace.current:
            workspace.used.update(names.anchor_key(page, each) for each in spellings)
        if not spellings.isdisjoint(names.anchors(workspace, page)) or _BUILT_IN.fullmatch(
            fragment
        ):
            return None
        if not _LINE_RANGE.fullmatch(fragment):
            return _unless_explicit(workspace, page, fragment)
    lines = _LINE_RANGE.fullmatch(fragment)
    if lines is None:
        return None
    text = workspace.text(page)
    count = text.count(b"\n") + (not text.endswith(b"\n"))
    wanted = max(int(number) for number in lines.groups() if number)
    return f"ends at line {count}, before" if text and wanted > count else None


def _unless_explicit(workspace: Workspace, page: str, fragment: str) -> str | None:
    text = workspace.text(page)
    # Parsing the page again is slow, and few have such an id.
    is_written = re.search(
        rb"\{[^{}\n]{0,80}#%s[\s}]" % re.escape(fragment.encode(errors="replace")), text
    )
    headings = read_outline(text).headings if is_written or not fragment.isascii() else ()
    if not any(nfc(explicit_id(heading.text)) == fragment for heading in headings):
        return "has no anchor"
    if _in_generated_site(workspace, page):
        return None
    return "has a heading with `{#…}`, which is shown as text and makes no anchor"
