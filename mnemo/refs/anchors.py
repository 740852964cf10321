"""Looking up a link's fragment in the page that it leads to."""

import re
from functools import cache, partial

from mnemo.extract import formats
from mnemo.extract.formats import doc_format
from mnemo.extract.slugs import explicit_id, heading_anchors
from mnemo.index import names
from mnemo.index.scope import DOC_ROLES
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import AS_TEXT, Reach, Resolution
from mnemo.model.text import nfc
from mnemo.refs.locating import MAX_INCLUDES, locate_ref

_LINE_RANGE = re.compile(r"L([0-9]{1,9})(?:C[0-9]+)?(?:-L?([0-9]{1,9})(?:C[0-9]+)?)?")
# Browsers, GitHub's own page and the generators' themes provide these.
_BUILT_IN = re.compile(
    r"(?i:_?top)|readme(?:-ov-file|-top)?|(?:user-content-)?fn(?:ref)?[-:].+|:~:.*|__tabbed_.*"
)
# The styles whose anchors mnemo can only approach.
_UNSURE_STYLES = ("any", "mintlify")
_FORGE_STYLES = ("github", "gitlab", "hyphens")


def page_of(workspace: Workspace, path: str) -> str:
    """The file in which a fragment is looked up: for a folder its README, if it has one."""
    if workspace.snapshot.is_file(path):
        return path
    on_site = workspace.scope.slug_style(paths.child(path, "index.md")) not in _FORGE_STYLES
    candidates = [
        found.path
        for each in workspace.readmes(path)
        if (on_site or paths.stem(each).lower() == "readme") and (found := workspace.find(each))
    ]
    return min(candidates, key=lambda each: not doc_format(each), default="")


def with_fragment(workspace: Workspace, source: str, located: Resolution) -> Resolution:
    if located.reach != Reach.FOUND or not located.targets[0].name:
        return located
    path, fragment = located.targets[0]
    page = page_of(workspace, path)
    if not (cause := _missing_anchor(workspace, source, page, fragment)):
        return located
    reach = Reach.NO_NAME
    if page and workspace.is_defined(names.UNREADABLE, page):
        reach = Reach.UNREADABLE
    elif page and may_generate(workspace, page, fragment):
        reach, cause = Reach.UNKNOWN, "the page's anchors are only known once it is built"
    return Resolution(reach, located.targets, (page,), cause)


def parts_of(workspace: Workspace, page: str) -> list[str]:
    """The page, and the docs that it includes, directly or in turn."""
    parts = [page]
    for part in parts:
        included = (ref for ref in workspace.doc(part).refs if ref.tie == AS_TEXT)
        found = (locate_ref(workspace, at, ref).file for ref in included for at in (part, page))
        fresh = dict.fromkeys(
            each for each in found if each and doc_format(each) and each not in parts
        )
        parts += list(fresh)[: MAX_INCLUDES - len(parts)]
    return parts


def may_generate(workspace: Workspace, page: str, fragment: str) -> bool:
    site = workspace.scope.site_of(page)
    if site is None and doc_format(page) not in (formats.MDX, formats.RST):
        return False
    # Where a page is served says nothing about its anchors.
    is_unread = site and set(site.unread) - {"`rewrites`"}
    if is_unread or (site.slugs in _UNSURE_STYLES if site else not page.endswith(".rst")):
        return True
    return any(
        fragment.startswith(workspace.doc(part).generated) for part in parts_of(workspace, page)
    )


def _missing_anchor(workspace: Workspace, source: str, page: str, fragment: str) -> str:
    """Why the fragment is not in the page; empty if it is, or if there is no telling."""
    if not page:
        return "" if _BUILT_IN.fullmatch(fragment) else "has no README to hold"
    scope = workspace.scope
    is_doc = bool(scope.roles(page) & DOC_ROLES or doc_format(page))
    spellings = [fragment, fragment.removeprefix("user-content-")]
    if is_doc and workspace.local(names.ANCHORS, page, fragment):
        return ""
    if scope.slug_style(source) in ("github", "hyphens", "kramdown", "myst"):
        # GitHub's page lower-cases a fragment that it does not find.
        spellings.append(fragment.lower())
    if is_doc and any(workspace.local(names.ANCHORS, page, each) for each in spellings):
        return ""
    if lines := _LINE_RANGE.fullmatch(fragment):
        text = workspace.text(page)
        count = text.count(b"\n") + (not text.endswith(b"\n"))
        wanted = max(int(number) for number in lines.groups() if number)
        return f"ends at line {count}, before" if text and wanted > count else ""
    if not is_doc or _BUILT_IN.fullmatch(fragment):
        return ""
    if scope.site_of(page) or scope.site_of(source) or doc_format(page) != formats.MARKDOWN:
        # A page is shown with its includes, and in the style of whoever links to it.
        slugs = _in_style(scope.slug_style(source))
        parts = parts_of(workspace, page)
        is_shown = any(not workspace.derive(slugs, part).isdisjoint(spellings) for part in parts)
        return "" if is_shown else "has no anchor"
    if fragment not in workspace.derive(_explicit_ids, page):
        return "has no anchor"
    return "has a heading with `{#…}`, which is shown as text and makes no anchor"


@cache
def _in_style(style: str) -> partial[set[str]]:
    return partial(_anchors_in_style, style)


def _anchors_in_style(style: str, workspace: Workspace, path: str) -> set[str]:
    found = set(workspace.doc(path).anchors)
    if style != workspace.scope.slug_style(path):
        found.update(
            *heading_anchors((nfc(each.title) for each in workspace.headings(path)), style)
        )
    return found


def _explicit_ids(workspace: Workspace, page: str) -> set[str]:
    # Parsing the page again is slow, and few have such an id.
    headings = workspace.headings(page) if re.search(rb"\{.{0,80}#", workspace.text(page)) else ()
    return {nfc(explicit_id(heading.title)) for heading in headings}
