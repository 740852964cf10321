"""What makes links alike, and when mnemo cannot be sure how one is rendered."""

import re

from mnemo import formats
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Severity
from mnemo.core.model.foreign import is_template
from mnemo.core.model.refs import COMMENT_LINK, IN_HTML, PAGE, Reach, Ref, Resolution
from mnemo.core.model.roles import Role
from mnemo.core.refs.kind import Caveat, Cited, Form
from mnemo.features.links.addresses import is_route, is_route_or_rooted, split_link
from mnemo.features.links.anchors import anchor_reader, is_marked_in_a_heading
from mnemo.features.links.locating import locate_ref
from mnemo.features.links.scope import is_stated_as_no_site, site_of
from mnemo.formats.masking import body_start, code_in

# A template there is shown in an issue or a pull request, where no path leads to a file.
_FORGE_FOLDERS = (".github/", ".gitlab/", ".gitea/", ".forgejo/")
# No path starts so: a variable, an alias or a name in backticks.
_STARTS_WITH_A_SIGN = re.compile(r"[`~@$<\[*!:|]")
# GitHub makes no use of such front matter, so a doc that has it is written for a site generator.
_KEY_OF_A_PAGE = re.compile(rb"(?m)^(?:title|layout|permalink|slug|weight|nav_order) *[:=]")
# An admonition or a tab, a container, or a shortcode or tag of a template.
_MARKUP_OF_A_PAGE = re.compile(rb'\n(?:!!! +\w|=== +"|::: ?\w|\{\{[<%]|\{% )')
_MAX_NEIGHBOURS = 8
_SHARE_OF_PAGES = 1 / 3

_ANCHORS = "anchors"
_SIGNED = "links that start with a sign"
_TEMPLATE = "this may be a template, whose text is used elsewhere"
_UNKNOWN_SITE = "this looks like a page of a site that mnemo does not know"


def form_of_link(cited: Cited) -> Form | None:
    """Give what a link shares with its peers: its renderer, where it starts, and how it ends."""
    workspace, path, ref = cited
    # A vault's renderer is known, and a comment's link dangles only if it resolved before.
    if ref.kind == COMMENT_LINK or Role.NOTE in workspace.roles(path):
        return None
    noun = _noun_of_link(cited)
    renderer = workspace.once_per_file(_renderer, path)
    if noun == _ANCHORS:
        return Form(noun, (renderer,))
    address, _ = split_link(ref.text)
    if noun == _SIGNED:
        return Form(noun, (renderer, address[0]))
    traits = (renderer, ref.notation == IN_HTML, _leaves_its_site(cited, address))
    is_url = is_route_or_rooted(address)
    return Form(
        noun,
        traits,
        is_unusual=is_url and not renderer[0],
        is_portable=not is_url,
        is_in_doc=bool(formats.doc_format(path)),
    )


def links_with_form(workspace: Workspace, path: str, form: Form, refs: list[Ref]) -> list[Ref]:
    """Give those of a doc's links that have a form. Its renderer is worked out only if need be."""
    if form.noun != _ANCHORS:
        # Tables of contents make these most of all links.
        refs = [ref for ref in refs if ref.text[0] != "#"]
    candidates = [Cited(workspace, path, ref) for ref in refs]
    alike = [cited for cited in candidates if _noun_of_link(cited) == form.noun]
    return [cited.ref for cited in alike if form_of_link(cited) == form]


def _noun_of_link(cited: Cited) -> str:
    """Give what messages call a link's form. It is much quicker to find than the whole form."""
    text = cited.ref.text
    if text[0] == "#" or ("#" in text and _reaches_its_file(cited)):
        return _ANCHORS
    address, _ = split_link(text)
    if _STARTS_WITH_A_SIGN.match(address):
        return _SIGNED
    start = "rooted" if address.startswith("/") else "relative"
    return f"{start} {_what_it_names(address)}"


def _reaches_its_file(cited: Cited) -> bool:
    return locate_ref(*cited).reach == Reach.FOUND


def _what_it_names(address: str) -> str:
    if address.endswith((".html", ".htm")):
        return "links to `.html` pages"
    if is_route(address):
        return "links without a suffix"
    if formats.doc_format(address):
        return "links to docs"
    return "links to files"


def _leaves_its_site(cited: Cited, address: str) -> bool:
    """Tell whether a relative address climbs out of its site's folder of pages."""
    site = site_of(cited.workspace.scope, cited.path)
    page_folder = site and site.page_folder_of(cited.path)
    if not page_folder or not address.startswith("../") or is_route(address):
        return False
    target = paths.join(paths.parent(cited.path), address)
    return target is None or not paths.is_within(target, page_folder.folder)


def _renderer(workspace: Workspace, path: str) -> tuple[str, str]:
    """Give what shows a doc: a site's kind and root, or else any sign that GitHub does not."""
    if site := site_of(workspace.scope, path):
        return site.kind, site.root
    if is_stated_as_no_site(workspace.scope, path):
        return "", ""
    if is_template(workspace.show(path)):
        return "", _TEMPLATE
    if _looks_like_a_page(workspace, path) or _is_among_pages(workspace, path):
        return "", _UNKNOWN_SITE
    return "", ""


def _looks_like_a_page(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc has front matter or markup that only a site's generator reads."""
    if formats.doc_format(path) != formats.MARKDOWN:
        return path.endswith(".mdx")
    text = workspace.text(path)
    if _KEY_OF_A_PAGE.search(text, 0, body_start(text)):
        return True
    # The pattern starts with a line break, since it is then sought many times faster.
    text = b"\n" + text
    if not _MARKUP_OF_A_PAGE.search(text):
        return False
    code = code_in(text)
    return any(match.end() not in code for match in _MARKUP_OF_A_PAGE.finditer(text))


def _is_among_pages(workspace: Workspace, path: str) -> bool:
    """Tell whether many of the docs beside a doc look like a site's pages."""
    return workspace.once_per_file(_is_folder_of_pages, paths.parent(path))


def _is_folder_of_pages(workspace: Workspace, folder: str) -> bool:
    names = sorted(filter(formats.doc_format, workspace.snapshot.children(folder)))
    sample = [paths.child(folder, name) for name in names[:_MAX_NEIGHBOURS]]
    pages = [doc for doc in sample if _looks_like_a_page(workspace, doc)]
    return bool(pages) and len(pages) >= _SHARE_OF_PAGES * len(sample)


def caveat_of_link(cited: Cited, sought: Resolution) -> Caveat | None:
    """Give a reason why a link that was not found may work, or None if its renderer is known."""
    workspace, path, ref = cited
    address, _ = split_link(ref.text)
    is_anchor = bool(sought.searched)
    # An include, or Sphinx's `:doc:`, names a source file even without its suffix.
    is_source = bool(ref.inclusion) or (ref.kind == PAGE and not ref.notation)
    names_a_file = not is_anchor and (is_source or not is_route(address))
    if sought.reach == Reach.UNKNOWN:
        unproven: Severity = "warn" if names_a_file and not sought.is_built else "info"
        return Caveat(sought.cause, if_proven="warn", otherwise=unproven)
    kind, sign = workspace.once_per_file(_renderer, path)
    if kind:
        return None
    if not is_anchor and _STARTS_WITH_A_SIGN.match(address):
        return Caveat("a generator may give it a meaning of its own", "reject", "warn")
    if not sign:
        return None
    if sign == _TEMPLATE:
        is_telling = names_a_file and not path.startswith(_FORGE_FOLDERS)
        return Caveat(sign, "warn", "warn" if is_telling else "info")
    if names_a_file and not address.startswith("/"):
        # Whatever shows the doc, this is the file beside it.
        return None
    if is_anchor and _has_anchor_in_some_style(workspace, sought):
        # Peers with plain headings would resolve in any style, so they prove nothing.
        return Caveat(f"{sign}, and some generators do make that anchor", "warn", "warn")
    return Caveat(sign, "reject", "warn" if names_a_file or is_anchor else "info")


def _has_anchor_in_some_style(workspace: Workspace, sought: Resolution) -> bool:
    page, fragment = sought.searched[0], sought.targets[0].name
    if not page:
        return False
    in_any_style = workspace.once_per_file(anchor_reader("any"), page)
    return fragment in in_any_style or is_marked_in_a_heading(workspace, page, fragment)
