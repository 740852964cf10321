"""Resolving links as GitHub renders them: against the tree, with case-sensitive paths."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, unquote

from mnemo.extract.formats import doc_format
from mnemo.extract.slugs import explicit_id
from mnemo.index import names
from mnemo.index.scope import DOC_ROLES
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import FOREIGN, Reach, Resolution, Target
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


def split_link(link: str) -> tuple[str, str]:
    """The path as written and the decoded fragment."""
    address, _, fragment = link.partition("#")
    return address.partition("?")[0], nfc(unquote(fragment) if "%" in fragment else fragment)


def locate(workspace: Workspace, source: str, link: str) -> Resolution:
    """The file or folder that a link leads to. Its fragment is not looked up."""
    written, fragment = split_link(link)
    if not written:
        return Resolution(Reach.FOUND, (Target(source, fragment),))
    folder = "" if written.startswith("/") else paths.parent(source)
    path = paths.join(folder, unquote(written).lstrip("/"))
    if path is None:
        return FOREIGN
    found = workspace.find(path)
    if found is None and (written.startswith("/") or _is_page_url(written)):
        styled = workspace.scope.slug_style(source) in _SITE_STYLES
        if styled or (_is_page_url(written) and _in_generated_site(workspace, source)):
            # A site serves `page.md` as `page`, and has routes that the tree does not show.
            page = path.removesuffix(".html")
            found = workspace.find(f"{page}.md") or workspace.find(f"{page}.mdx")
            if found is None and (styled or written.startswith("/")):
                return FOREIGN
    if found is None:
        is_asset = written.startswith("/") and _is_served(workspace, source, path)
        if is_asset or _is_stand_in(source, written):
            return FOREIGN
        return Resolution(Reach.NO_FILE, (Target(path, fragment),))
    if found.kind not in (FILE, FOLDER):
        return FOREIGN
    return Resolution(Reach.FOUND, (Target(found.path, fragment),))


def address_of(source: str, written: str, target: str) -> str:
    """The way from `source` to `target`, in the style of `written`."""
    if written.startswith("/"):
        address = "/" + target
    else:
        address = posixpath.relpath("/" + target, "/" + paths.parent(source))
        address = "./" + address if written.startswith("./") and address[0] != "." else address
    address += "/" if written.endswith("/") else ""
    unsafe = '%#?()<>"' + ("" if " " in written else " ")
    escape_all = "%" in written and written.isascii()
    return "".join(
        quote(c) if c in unsafe or (escape_all and not c.isascii()) else c for c in address
    )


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


def page_of(workspace: Workspace, path: str) -> str:
    """The file in which a fragment is looked up: for a folder its README, if it has one."""
    if workspace.snapshot.is_file(path):
        return path
    on_site = workspace.scope.slug_style(paths.child(path, "index.md")) in _SITE_STYLES
    candidates = [
        found.path
        for each in workspace.readmes(path)
        if (on_site or paths.stem(each).lower() == "readme") and (found := workspace.find(each))
    ]
    return min(candidates, key=lambda each: not doc_format(each), default="")


def with_fragment(workspace: Workspace, located: Resolution) -> Resolution:
    if located.reach != Reach.FOUND or not located.targets[0].name:
        return located
    path, fragment = located.targets[0]
    page = page_of(workspace, path)
    if not (cause := _missing_anchor(workspace, page, fragment)):
        return located
    is_unread = page and workspace.is_defined(names.UNREADABLE, page)
    reach = Reach.UNREADABLE if is_unread else Reach.NO_NAME
    return Resolution(reach, located.targets, (page,), cause)


def _missing_anchor(workspace: Workspace, page: str, fragment: str) -> str:
    """Why the fragment is not in the page; empty if it is, or if there is no telling."""
    if not page:
        return "" if _BUILT_IN.fullmatch(fragment) else "has no README to hold"
    is_doc = workspace.scope.roles(page) & DOC_ROLES or doc_format(page)
    if is_doc:
        spellings = [fragment, fragment.removeprefix("user-content-")]
        if workspace.scope.slug_style(page) == "github":
            # GitHub's page lower-cases a fragment that it does not find.
            spellings.append(fragment.lower())
        if any(workspace.local(names.ANCHORS, page, each) for each in spellings):
            return ""
    if lines := _LINE_RANGE.fullmatch(fragment):
        text = workspace.text(page)
        count = text.count(b"\n") + (not text.endswith(b"\n"))
        wanted = max(int(number) for number in lines.groups() if number)
        return f"ends at line {count}, before" if text and wanted > count else ""
    if not is_doc or _BUILT_IN.fullmatch(fragment):
        return ""
    if fragment not in workspace.derive(_explicit_ids, page):
        return "has no anchor"
    if _in_generated_site(workspace, page):
        return ""
    return "has a heading with `{#…}`, which is shown as text and makes no anchor"


def _explicit_ids(workspace: Workspace, page: str) -> set[str]:
    # Parsing the page again is slow, and few have such an id.
    headings = workspace.headings(page) if re.search(rb"\{.{0,80}#", workspace.text(page)) else ()
    return {nfc(explicit_id(heading.title)) for heading in headings}
