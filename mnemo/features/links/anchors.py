"""Looking up a link's fragment in the page that it leads to."""

import re
from functools import cache, partial

from mnemo import formats
from mnemo.core.index import names
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import AS_TEXT, Def, Reach, Resolution, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import nfc
from mnemo.features.links.locating import MAX_INCLUDES, locate_ref
from mnemo.features.links.names import ANCHORS
from mnemo.features.links.scope import site_of, slug_style
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.site import Unknown
from mnemo.formats import doc_format
from mnemo.formats.slugs import explicit_id, heading_anchors

# A forge's fragment for lines of a file: `L10`, `L10-L20`, `L10-20` or `L10C2-L20C8`.
_LINE_RANGE = re.compile(r"L([0-9]{1,9})(?:C[0-9]+)?(?:-L?([0-9]{1,9})(?:C[0-9]+)?)?")
# The fragments that work without an anchor in the page's source.
_BUILT_IN = re.compile(
    r"(?i:_?top)"  # browsers' and themes' top of the page
    r"|readme(?:-top)?|[\w.-]+-ov-file"  # GitHub's own page, and its tabs
    r"|(?:user-content-)?fn(?:ref)?[-:].+"  # footnotes
    r"|:~:.*"  # text fragments
    r"|__(?:tabbed_|codelineno-).*"  # the tabs and lines of code of Material for MkDocs
)
# A heading's last word between signs other than round brackets and quotes.
_MARKED_WORD = re.compile(r"[\[{|<%#] *([\w][\w.:@-]*) *[\]}|>%*/]+ *\Z")
_MAX_MARKED_LENGTH = 200
# The styles whose anchors mnemo can only approximate.
_UNSURE_STYLES = ("any", "mintlify")
# The styles whose first anchor is surely the site's. The other is one that links may use too.
_STYLES_WITH_A_SURE_FIRST = ("docsify", "myst")
_FORMATS_WITH_OWN_ANCHORS = (formats.RST, formats.ASCIIDOC)
# The ids that generators give to footnotes, to their list and to the marks that cite them.
_FOOTNOTE_ID = r"footnotes|footnote-.+|fr-.+|fn(?:ref)?[0-9]+"
# The styles of docs that are read on GitHub, which lower-cases a fragment that it does not find.
_CASELESS_STYLES = ("github", "hyphens", "kramdown", "myst")


def page_of(workspace: Workspace, path: str) -> str:
    """Return the file in which a fragment after `path` is looked up.

    That is the file itself, or for a folder its README, or "" if the folder has none. In a site,
    a folder's index page counts too.
    """
    if workspace.snapshot.is_file(path):
        return path
    is_in_site = site_of(workspace.scope, paths.child(path, "index.md")) is not None
    candidates = []
    for readme in workspace.readmes(path):
        if not is_in_site and paths.stem(readme).lower() != "readme":
            continue
        if file := workspace.find(readme):
            candidates.append(file.path)
    for candidate in candidates:
        if doc_format(candidate):
            return candidate
    if candidates:
        return candidates[0]
    return ""


def check_fragment(workspace: Workspace, source: str, located: Resolution) -> Resolution:
    """Check the `#fragment` of a link in `source` whose file has been looked up as `located`.

    Return `located` unchanged if all is well, or if there is no file or fragment to check.
    Otherwise the result says that the anchor is missing, the page is unreadable, or only a build
    can tell.
    """
    if located.reach != Reach.FOUND or not located.targets[0].name:
        return located
    path, fragment = located.targets[0]
    page = page_of(workspace, path)
    cause = _why_anchor_is_missing(workspace, source, page, fragment)
    if not cause:
        return located
    missing = Resolution(Reach.NO_NAME, located.targets, (page,), cause)
    if not page:
        return missing
    if workspace.is_defined(names.UNREADABLE, page):
        return missing._replace(reach=Reach.UNREADABLE)
    if _LINE_RANGE.fullmatch(fragment) and not doc_format(page):
        return missing
    site = site_of(workspace.scope, page)
    if site and generator_of(site).redirects_fragment(workspace, site, page, fragment):
        return located._replace(reach=Reach.GUESSED)
    if sign := _sign_that_anchor_is_built(workspace, page, fragment):
        return missing._replace(reach=Reach.UNKNOWN, cause=sign, is_built=True)
    if doubt := _why_build_may_add_anchors(workspace, page):
        if is_marked_in_a_heading(workspace, page, fragment):
            return located._replace(reach=Reach.GUESSED)
        return missing._replace(reach=Reach.UNKNOWN, cause=doubt)
    return missing


def page_with_includes(workspace: Workspace, page: str) -> list[str]:
    """Return `page` and then the docs that it includes, directly or through other includes.

    The anchors of them all are the built page's. There are at most `MAX_INCLUDES`.
    """
    docs = [page]
    # The list grows while it is read.
    for doc in docs:
        for included in _docs_included_by(workspace, doc, page):
            if included not in docs and len(docs) < MAX_INCLUDES:
                docs.append(included)
    return docs


def _docs_included_by(workspace: Workspace, doc: str, page: str) -> list[str]:
    """Return the docs that `doc` includes, where `doc` is `page` or is included in it.

    An include's path is tried relative to both files, since generators differ in which they use.
    """
    docs = []
    for ref in workspace.doc(doc).refs:
        # A file that is only shown as code adds no headings to the page.
        if ref.inclusion != AS_TEXT:
            continue
        for source in (doc, page):
            file = locate_ref(workspace, source, ref).file
            if file and doc_format(file):
                docs.append(file)
    return docs


def _sign_that_anchor_is_built(workspace: Workspace, page: str, fragment: str) -> str:
    """Return what shows that the build gives a page this very anchor, or "" if nothing does."""
    docs = page_with_includes(workspace, page)
    for doc in docs:
        # `generated` lists the prefixes of the anchors that the doc's directives will add.
        if any(prefix and fragment.startswith(prefix) for prefix in workspace.doc(doc).generated):
            return "the build adds such anchors to that page"
        for ref in workspace.doc(doc).refs:
            if ref.inclusion == AS_TEXT and locate_ref(workspace, doc, ref).is_built:
                return "the build makes a part of that page"
    site = site_of(workspace.scope, page)
    if site is None:
        return ""
    from mnemo.features.links.sites.templates import template_with_id

    if any(_may_be_footnote(workspace, doc, fragment) for doc in docs):
        return "the build gives footnotes such anchors"
    if template := template_with_id(workspace, site, fragment):
        return f"`{workspace.show(template)}` has that id"
    return ""


def _may_be_footnote(workspace: Workspace, doc: str, fragment: str) -> bool:
    """Return whether a doc has footnotes, and a fragment is like an id that they may get."""
    labels = workspace.once_per_file(_footnote_labels, doc)
    return fragment in labels or bool(labels and re.fullmatch(_FOOTNOTE_ID, fragment))


def _footnote_labels(workspace: Workspace, doc: str) -> set[str]:
    labels = re.findall(rb"(?m)^ {0,3}\[\^([^\]\s]+)\]:", workspace.text(doc))
    return {label.decode() for label in labels}


def _why_build_may_add_anchors(workspace: Workspace, page: str) -> str:
    """Return why a page may have anchors once it is built that its source lacks, or ""."""
    if site := site_of(workspace.scope, page):
        if doubt := site.doubt_about(Unknown.ANCHORS):
            return doubt
        if site.slugs in _UNSURE_STYLES:
            return "mnemo does not know how the site names its anchors"
        for doc in page_with_includes(workspace, page):
            if workspace.once_per_file(_has_templated_heading, doc):
                return "a template makes one of that page's headings"
    elif doc_format(page) in (formats.MDX, formats.QUARTO):
        return "whatever shows this kind of file has anchors of its own"
    elif doc_format(page) == formats.MARKDOWN:
        # Outside a site it is shown as it is.
        return ""
    if any("" in workspace.doc(doc).generated for doc in page_with_includes(workspace, page)):
        return "the page's anchors are only known once it is built"
    return ""


def is_sure_anchor(workspace: Workspace, page: str, anchor: str, was: Def, old_anchor: str) -> bool:
    """Return whether the built page surely has an anchor that mnemo made of a heading.

    The heading `was` another, to which a link led by `old_anchor`. The anchor is not sure if a
    template or a marked id may shape it, or if the styles that the site may have differ on it.
    """
    site = site_of(workspace.scope, page)
    heading = heading_named(workspace, page, anchor)
    if site is None or heading is None:
        return True
    if _is_templated(heading.title):
        return False
    # A heading with an id that the site is known to honour has that as its only name.
    marks_another_id = _marked_word(heading.title) not in ("", anchor)
    if marks_another_id and _why_build_may_add_anchors(workspace, page):
        return False
    if site.slugs in _UNSURE_STYLES:
        return len({name.lower() for name in heading.names}) == 1
    if site.slugs in _STYLES_WITH_A_SURE_FIRST or doc_format(page) in _FORMATS_WITH_OWN_ANCHORS:
        return True
    return _possible_anchors(heading, was, old_anchor) == {anchor}


def _possible_anchors(heading: Def, was: Def, old_anchor: str) -> set[str]:
    """Return a heading's anchors in the styles that gave it `old_anchor` as it `was`."""
    if len(heading.names) != len(was.names):
        # One of the two has an id of its own, which shows nothing about the style.
        return set(heading.names)
    return {new for new, old in zip(heading.names, was.names, strict=True) if old == old_anchor}


def heading_named(workspace: Workspace, page: str, anchor: str) -> Def | None:
    """Return the first of a page's headings that has this anchor, if any has."""
    for heading in workspace.headings(page):
        if anchor in heading.names:
            return heading
    return None


def _is_templated(title: str) -> bool:
    """Return whether a template in a heading's text, such as `{{ site.title }}`, shapes its id."""
    has_own_id = bool(explicit_id(title)) and not title.endswith(("}}", "%}"))
    return ("{{" in title or "{%" in title) and not has_own_id


def _has_templated_heading(workspace: Workspace, page: str) -> bool:
    return any(_is_templated(heading.title) for heading in workspace.headings(page))


def is_of_unreleased_notes(workspace: Workspace, target: Target) -> bool:
    """Return whether an anchor is that of a changelog's "Unreleased" heading.

    Each release takes that heading, and the next change brings it back. A link means the next one.
    """
    from mnemo.prose.releases import UNRELEASED

    is_changelog = Role.RELEASES in workspace.scope.roles(target.path)
    return is_changelog and bool(re.match(UNRELEASED, target.name))


def is_marked_in_a_heading(workspace: Workspace, page: str, fragment: str) -> bool:
    """Return whether a heading ends with this word between marks, which may make it the id."""
    return fragment in workspace.once_per_file(_marked_words, page)


def _marked_words(workspace: Workspace, page: str) -> set[str]:
    """Return the words that a page's headings end with in marks: `[#setup]` or `||setup||`."""
    return {_marked_word(heading.title) for heading in workspace.headings(page)}


def _marked_word(title: str) -> str:
    marked = _MARKED_WORD.search(title[-_MAX_MARKED_LENGTH:])
    return nfc(marked[1]) if marked else ""


def _why_anchor_is_missing(workspace: Workspace, source: str, page: str, fragment: str) -> str:
    """Return why `page` lacks the fragment that a link in `source` names, or "" if it is fine.

    The phrase goes into a message, as in "a.md has no anchor `#x`". An empty `page` is a folder
    with no README. In a file that is not a doc, only a range of lines such as `L10-L20` is checked.
    """
    if not page:
        if _BUILT_IN.fullmatch(fragment):
            return ""
        return "has no README to hold"

    scope = workspace.scope
    is_doc = bool(scope.roles(page) & DOC_ROLES or doc_format(page))
    if is_doc and workspace.name_in_doc(ANCHORS, page, fragment):
        return ""
    # GitHub puts `user-content-` before every id of a doc.
    spellings = [fragment, fragment.removeprefix("user-content-")]
    if slug_style(scope, source) in _CASELESS_STYLES:
        spellings.append(fragment.lower())
    if is_doc and any(workspace.name_in_doc(ANCHORS, page, spelling) for spelling in spellings):
        return ""
    if line_range := _LINE_RANGE.fullmatch(fragment):
        return _why_lines_are_missing(workspace.text(page), line_range)
    if not is_doc or _BUILT_IN.fullmatch(fragment):
        return ""

    # A page that a generator builds may get more anchors. GitHub's Markdown gets none.
    if site_of(scope, page) or site_of(scope, source) or doc_format(page) != formats.MARKDOWN:
        if _built_page_has_anchor(workspace, source, page, spellings):
            return ""
    elif fragment in workspace.once_per_file(_explicit_ids, page):
        return "has a heading with `{#…}`, which is shown as text and makes no anchor"
    return "has no anchor"


def _why_lines_are_missing(text: bytes, line_range: re.Match[str]) -> str:
    """Return why a file's text lacks the lines of a fragment such as `L10-L20`, or else "".

    The phrase goes into a message, as in "a.py ends at line 8, before `#L10-L20`".
    """
    if not text:
        return ""
    line_count = text.count(b"\n")
    if not text.endswith(b"\n"):
        line_count += 1
    last_wanted = max(map(int, line_range.groups("0")))
    if last_wanted > line_count:
        return f"ends at line {line_count}, before"
    return ""


def _built_page_has_anchor(
    workspace: Workspace, source: str, page: str, spellings: list[str]
) -> bool:
    """Return whether `page`, or a doc that it includes, has one of the anchors in `spellings`.

    Two sets count: a doc's own anchors, and those that its headings get in the slug style of
    `source`, the linking doc. A site is assumed to build what it links to in its own style, so an
    MkDocs page may link to a README outside the site by MkDocs' anchors.
    """
    own_and_restyled_anchors = anchor_reader(slug_style(workspace.scope, source))
    for doc in page_with_includes(workspace, page):
        if not workspace.once_per_file(own_and_restyled_anchors, doc).isdisjoint(spellings):
            return True
    return False


@cache
def anchor_reader(style: str) -> partial[set[str]]:
    """Return a function that lists a doc's anchors in a slug style, such as "github".

    Each style always gets the same object, because `once_per_file` caches results by function.
    """
    return partial(_anchors_in_style, style)


def _anchors_in_style(style: str, workspace: Workspace, path: str) -> set[str]:
    """Return a doc's own anchors, and those that its headings would have in `style`."""
    anchors = set(workspace.doc(path).anchors)
    if style != slug_style(workspace.scope, path):
        titles = [nfc(heading.title) for heading in workspace.headings(path)]
        anchors.update(*heading_anchors(titles, style))
    return anchors


def _explicit_ids(workspace: Workspace, page: str) -> set[str]:
    """Return the ids that a page's headings ask for, as in `## Setup {#install}`."""
    # Parsing the page again is slow, and few have such an id.
    if not re.search(rb"\{.{0,80}#", workspace.text(page)):
        return set()
    return {nfc(explicit_id(heading.title)) for heading in workspace.headings(page)}
