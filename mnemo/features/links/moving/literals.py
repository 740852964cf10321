"""Reading the address around a name in any kind of text, and what it stands there as."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.spans import Span, Spans
from mnemo.features.links.moving.name_search import CONTEXT_BYTES, NameMatch, path_at_end
from mnemo.formats import doc_format
from mnemo.formats.masking import body_start, code_in

# `slug:`, `"from":` or `href=`, but not the `https:` of a URL or a part of an address.
_KEY = r"""(?<![\w/.-])([A-Za-z_][\w-]*+)["']?[ \t]*+[:=](?![/=>])"""
# What a value follows: a quote, a bracket, a key, or the dash of a list's item.
_VALUE_OPENERS = ('"', "'", "`", "(", "[", "=", ": ", "- ")
# A template puts the site's base before a route: `{{ site.baseurl }}/setup`, `${base}/setup`.
_AFTER_BASE = r"(?i)(?:base|site|origin)[\w. ]{0,20}\}\}?\Z"
# An expression or a pattern goes on from here: `/setup/${name}`, `/setup/*`, `"/setup/" + name`.
_GOES_ON = r"""[*$<{%]|(?<=/):|["'`] *\+"""
# The keys under which a lone word names a page.
_PAGE_KEY = r"(?i)slug|doc_?id|page_?ref|link|href|to|url|route|pages?|items|sidebar"
# In such a file, so does an `id`, or any item of a list.
_NAVIGATION_FILE = r"(?i)sidebar|nav|menu"
# `startsWith("/guide/")`, `activeMatch: "/guide/"` or `base: "/guide/"`.
_AS_PREFIX = r"(?i)(?:starts?_?with|prefix|match|includes|base)\w{0,20}\W{1,5}\Z"
_COLON_FOLLOWS = r"""["']? *:"""
_COMMENT_LINE = r"\s*(?://|/\*|\* |#)"
_BLOCK_COMMENT = rb"(?s)<!--.*?(?:-->|\Z)|(?:\{|(?m:^)[ \t]*+)/\*.*?(?:\*/|\Z)"
_REDIRECT_WORD = r"(?i)redirect|rewrite|aliases"
_SOURCE_KEY = r"(?i)(?:redirect[-_]?)?from|source|old\w*|aliases|redirects?"
# A second address follows: `/old /new`, `"/old": "/new"` or `["/old", "/new"]`.
_DESTINATION_FOLLOWS = r"""["']?(?:[ \t,]++["']?(?:/|https?:)|[ \t]*+[:=])"""
_DESTINATION_PRECEDES = r"""/[^\s"']*+["']?[ \t,:=>]++["']?\Z"""


class Literal(NamedTuple):
    """A path, a route or a URL that a text spells."""

    place: Place
    # Decoded, and without a query or a fragment.
    address: str
    # The rest of its line on each side.
    before: str
    after: str
    # The last key before it, which for an item of a list is the list's.
    key: str


def literal_at(workspace: Workspace, found: NameMatch) -> Literal:
    """Return the whole address of which a name in a text is a part."""
    lead = path_at_end(found.before)
    # A full stop may end the sentence.
    rest = found.rest.rstrip(".")
    place = Place(found.file, found.start - len(lead.encode()), found.end + len(rest.encode()))
    above = workspace.text(found.file)[max(0, place.start - CONTEXT_BYTES) : place.start]
    keys = re.findall(_KEY, above.decode(errors="ignore"))
    return Literal(
        place,
        address=unquote(lead) + found.name + rest,
        before=found.before.removesuffix(lead),
        after=found.after.removeprefix(rest),
        key=keys[-1] if keys else "",
    )


def is_in_use(workspace: Workspace, literal: Literal) -> bool:
    """Tell whether an address is a whole value, and not prose, an example or a comment."""
    file = literal.place.path
    if literal.place.start in workspace.once_per_file(_examples_and_comments, file):
        return False
    if not doc_format(file) and re.match(_COMMENT_LINE, literal.before):
        return False
    if re.compile(_GOES_ON).match(literal.address + literal.after, len(literal.address)):
        return False
    if "://" in literal.address or literal.before.endswith(_VALUE_OPENERS):
        return True
    if re.search(_AFTER_BASE, literal.before):
        return True
    return _tells_of_redirects(workspace, file) and _is_destination(literal)


def stands_for_a_page(literal: Literal) -> bool:
    """Tell whether a literal stands where a page is expected, as after `slug:` or `href=`."""
    if re.match(_COLON_FOLLOWS, literal.after):
        return False
    if re.fullmatch(_PAGE_KEY, literal.key) or literal.before.endswith("]("):
        return True
    if not re.search(_NAVIGATION_FILE, paths.name(literal.place.path)):
        return False
    opener = literal.before.rstrip("\"' \t")
    is_item = not opener or opener.endswith(("[", ",", "-"))
    return is_item or literal.key == "id"


def is_prefix(literal: Literal) -> bool:
    """Tell whether a route is tested for or is a key, as the start of several routes would be."""
    return bool(re.search(_AS_PREFIX, literal.before) or re.match(_COLON_FOLLOWS, literal.after))


def is_redirect_source(workspace: Workspace, literal: Literal) -> bool:
    """Tell whether an address is one that its file redirects from, in whatever syntax."""
    if not _tells_of_redirects(workspace, literal.place.path):
        return False
    if re.match(_DESTINATION_FOLLOWS, literal.after):
        return True
    if not re.fullmatch(_SOURCE_KEY, literal.key):
        return False
    # `redirect: /new` leads away from its own page, while a list has the page's old routes.
    if literal.key.lower() in ("redirect", "redirects"):
        return literal.before.rstrip("\"'").endswith("- ")
    return True


def _is_destination(literal: Literal) -> bool:
    return bool(re.search(_DESTINATION_PRECEDES, literal.before))


def _tells_of_redirects(workspace: Workspace, file: str) -> bool:
    return workspace.once_per_file(_has_redirect_word, file)


def _has_redirect_word(workspace: Workspace, file: str) -> bool:
    """Tell whether a file's name or its text speaks of redirects. A doc's prose does not count."""
    text = workspace.text(file)
    if doc_format(file):
        text = text[: body_start(text)]
    return bool(re.search(_REDIRECT_WORD, f"{paths.name(file)} {text.decode()}"))


def _examples_and_comments(workspace: Workspace, file: str) -> Spans:
    """Return the spans of a file's block comments, and of the code that a doc shows."""
    text = workspace.text(file)
    comments = [comment.span() for comment in re.finditer(_BLOCK_COMMENT, text)]
    if not doc_format(file):
        return Spans(comments)
    return Spans([*comments, *_examples(text)])


def _examples(text: bytes) -> Iterator[Span]:
    """Yield the spans of a doc's code below its front matter."""
    body = body_start(text)
    for start, end in code_in(text):
        if start >= body:
            yield start, end
