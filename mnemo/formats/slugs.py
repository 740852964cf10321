"""The anchors that renderers give to headings."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

_ASCII_DROPPED = bytes(c for c in range(128) if not (chr(c).isalnum() or chr(c) in "_- "))
# Such as `Ⓐ` and `🅰`, which are symbols by their category and which GitHub keeps.
_ENCLOSED_LETTERS = ((0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))
# `Title {: .wide #id }`, with a space before the brace.
_MKDOCS_ID = r" +\{:? *(?:[^}]*\s)?#([^\s}]+)[^}]*\} *$"
_MKDOCS_ATTRIBUTES = r" +\{:? *[^}\s][^}]*\} *$"
# `Title {#id}`, `Title{ #id }` or `Title {: #id}`.
_ATTRIBUTE_ID = r"\{:? *(?:[^{}]*\s)?#([^\s{}]+)[^{}]*\}[^\w\s]? *$"
# `Title {.wide}` or `Title {: .wide}`.
_CLASSES = r"\s*\{[:.][^{}]*\}\s*$"
# `Title {#id}` or `Title {/* #id */}`.
_DOCUSAURUS_ID = r"\s*\{(?:/\*\s*)?#([^\s{}*]+)\s*(?:\*/)?\}$"
# The combining classes of overlays, nuktas, voicing marks, viramas and tone marks. The classes of
# accents start at `_FIRST_ACCENT_CLASS`. Unicode counts nearly every other mark as alphabetic.
_NON_ALPHABETIC_CLASSES, _FIRST_ACCENT_CLASS = (1, 7, 8, 9, 107, 122), 200
# The exceptions: three Thai signs, and the variation selectors that follow an emoji.
_NON_ALPHABETIC_MARKS = "\u0e47\u0e4c\u0e4e\ufe0e\ufe0f"
# Follows the name of a style of Python-Markdown, in a site where `{#id}` is only text.
WITHOUT_ATTRIBUTES = " without attr_list"


def github_slug(text: str) -> str:
    """Return GitHub's anchor for a heading: `What's new?` gives `whats-new`."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_DROPPED).decode().lower().replace(" ", "-")
    return "".join(filter(_github_keeps, text.lower())).replace(" ", "-")


@cache
def _github_keeps(character: str) -> bool:
    """Tell whether GitHub keeps a character in an anchor: a letter, mark, digit or joiner."""
    category = unicodedata.category(character)
    return (
        category[0] in "LM"
        or category in ("Nd", "Nl", "Pc")
        or character in " -"
        or any(low <= ord(character) <= high for low, high in _ENCLOSED_LETTERS)
    )


def _vitepress_words(text: str) -> str:
    """Do the first step of VitePress's slug: `Café & tea!` gives `Cafe-tea-`.

    Accents and control characters are dropped, and each run of spaces and signs becomes a hyphen.
    """
    plain = re.sub("[\u0300-\u036f\0-\x1f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", plain)


def _vitepress(text: str) -> str:
    """Return VitePress's anchor for a heading: `1. Set up` gives `_1-set-up`."""
    words = _vitepress_words(_without_emoji(text)).strip("-")
    return re.sub(r"\A(?=[0-9])", "_", words).lower()


def _mkdocs(text: str) -> str:
    """Return MkDocs's default anchor, which is ASCII: `Café - menu` gives `cafe-menu`."""
    return _mkdocs_unicode(_as_ascii(text))


def _as_ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _mkdocs_unicode(text: str, separator: str = "-") -> str:
    """Return the anchor of MkDocs's `slugify_unicode`: `Café - menu` gives `café-menu`."""
    return re.sub(rf"[{separator}\s]+", separator, re.sub(r"[^\w\s-]", "", text).strip().lower())


def _mkdocs_underscores(text: str) -> str:
    """Return MkDocs's anchor with the separator `_`: `Café - menu` gives `cafe_-_menu`."""
    return _mkdocs_unicode(_as_ascii(text), separator="_")


def _pymdownx(text: str) -> str:
    """Return PyMdown's anchor, which keeps case: `Q & A` gives `Q--A`."""
    return re.sub(r"[^\w\- ]", "", text.strip()).replace(" ", "-")


def _alphanumeric(text: str) -> str:
    """Return Hugo's anchor, which is like GitHub's but drops combining marks."""
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.strip().lower()))


def _mdbook(text: str) -> str:
    """Return mdBook's anchor, which is like Hugo's but keeps the marks that stand for vowels."""
    return re.sub(r"\s", "-", "".join(filter(_mdbook_keeps, text.strip().lower())))


@cache
def _mdbook_keeps(character: str) -> bool:
    """Tell whether mdBook keeps a character. Python has no test for Unicode's "Alphabetic"."""
    if unicodedata.category(character) not in ("Mn", "Mc"):
        return character.isalnum() or character.isspace() or character in "_-"
    combining_class = unicodedata.combining(character)
    if combining_class in _NON_ALPHABETIC_CLASSES or character in _NON_ALPHABETIC_MARKS:
        return False
    return combining_class < _FIRST_ACCENT_CLASS


def _kramdown(text: str) -> str:
    """Return kramdown's likeliest anchor for a heading: `Gas -- wood` gives `gas--wood`.

    It typesets dashes first, but not in code, which is where an option such as `--fast` stands.
    """
    return github_slug(re.sub(r"(?<=\s)---?(?=\s)|(?<=\w)---?(?=\w)", "–", text))


def _mintlify(text: str) -> str:
    """Return Mintlify's anchor for a heading: `Node.js (v2)` gives `node-js-v2`."""
    words = re.sub(r"[()`\"?:,!]", "", text.strip().lower())
    return re.sub(r"[-\s.]+", "-", words).strip("-")


def docutils_id(text: str) -> str:
    """Return the id that docutils makes of a title or label: `2. My_Title` gives `my-title`."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    hyphenated = re.sub(r"[^a-z0-9]+", "-", plain)
    return re.sub(r"\A[-0-9]+|-+\Z", "", hyphenated) or text.lower()


def zola_slug(text: str) -> str:
    """Return Zola's slug, `cafe-menu` for `Café_menu`, or "" if it would be transliterated."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    plain = re.sub("[‘’“”–—]", "-", plain)
    if not plain.isascii():
        return ""
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")


def _docsify(text: str) -> str:
    """Return docsify's anchor: `1. Set up` gives `_1-set-up`, and `Set up :id=go` gives `go`."""
    words = re.sub(r"[^\w\s-]", "", text.rpartition(":id=")[2].strip().lower())
    return re.sub(r"\A(?=[0-9])", "_", re.sub(r"[-\s]+", "-", words))


def _pandoc(text: str) -> str:
    """Return Pandoc's anchor, which starts with a letter: `1. Use a.b` gives `use-a.b`."""
    words = "-".join(re.sub(r"[^\w\s.-]", "", text.lower()).split())
    return re.sub(r"\A[\W\d_]+", "", words) or "section"


def _without_emoji(text: str) -> str:
    """Remove emoji codes such as `:tada:`."""
    return re.sub(r"(?<!\w):[a-z0-9_+-]+:(?!\w)", "", text)


def _with_dashes(text: str) -> str:
    """Turn `--` and `---` into an en dash, as smart punctuation does before a slug is made.

    The slug then drops the dash, where it would have kept the hyphens.
    """
    return re.sub(r"---?", "–", text)


def _trimmed_github(text: str) -> str:
    return github_slug(text.strip())


class _Style(NamedTuple):
    """How one renderer gives headings their anchors."""

    # The usual one first. Others are those of another version, or of a setting that is not read.
    slugs: tuple[Callable[[str], str], ...]
    # The pattern that captures an id given in the heading, if the renderer honours one.
    explicit: str = ""
    # The pattern of what else at a heading's end is not part of its text.
    attributes: str = ""
    # What stands before the number of a repeated anchor.
    separator: str = "-"
    # The number of an anchor's first repeat.
    first_repeat: int = 1


def _python_markdown(slug: Callable[[str], str]) -> _Style:
    """Return the style of Python-Markdown, which MkDocs uses, set to this slug function."""
    return _Style((slug,), _MKDOCS_ID, _MKDOCS_ATTRIBUTES, separator="_")


_PYTHON_MARKDOWN_STYLES = {
    "mkdocs": _python_markdown(_mkdocs),
    "mkdocs-underscores": _python_markdown(_mkdocs_underscores),
    "mkdocs-emoji": _python_markdown(lambda text: _mkdocs(_without_emoji(text))),
    "mkdocs-unicode": _python_markdown(lambda text: _mkdocs_unicode(_without_emoji(text))),
    "pymdownx": _python_markdown(lambda text: _pymdownx(_without_emoji(text))),
    "pymdownx-lower": _python_markdown(lambda text: _pymdownx(_without_emoji(text)).lower()),
}
STYLES = {
    "github": _Style((github_slug,)),
    # GitLab joined runs of hyphens before version 17, and such servers are still in use.
    "gitlab": _Style((github_slug, lambda text: re.sub("-+", "-", github_slug(text)))),
    # For docs that are read on GitHub, and on a site that makes a hyphen of every sign.
    "hyphens": _Style((github_slug, _vitepress)),
    **_PYTHON_MARKDOWN_STYLES,
    **{
        name + WITHOUT_ATTRIBUTES: style._replace(explicit="", attributes="")
        for name, style in _PYTHON_MARKDOWN_STYLES.items()
    },
    "docusaurus": _Style((github_slug,), _DOCUSAURUS_ID),
    "vitepress": _Style((_vitepress,), _ATTRIBUTE_ID, _CLASSES),
    "astro": _Style((github_slug, lambda text: github_slug(_with_dashes(text)).removesuffix("-"))),
    "hugo": _Style(
        (_alphanumeric, lambda text: _alphanumeric(_without_emoji(_with_dashes(text)))),
        _ATTRIBUTE_ID,
        _CLASSES,
    ),
    "mdbook": _Style((_mdbook, lambda text: _mdbook(_with_dashes(text))), _ATTRIBUTE_ID, _CLASSES),
    "kramdown": _Style(
        (_kramdown, github_slug, lambda text: github_slug(_with_dashes(text))), _ATTRIBUTE_ID
    ),
    "myst": _Style((_trimmed_github, docutils_id)),
    "docutils": _Style((docutils_id, github_slug)),
    "mintlify": _Style(
        (_mintlify, _trimmed_github, lambda text: _mintlify(text).strip("_")),
        _DOCUSAURUS_ID,
        first_repeat=2,
    ),
    "zola": _Style((zola_slug,), _ATTRIBUTE_ID, _CLASSES),
    "docsify": _Style((_docsify, github_slug)),
    "pandoc": _Style((_pandoc,), _ATTRIBUTE_ID, _CLASSES),
    # For a generator, or a function, that is not known.
    "any": _Style(
        (_trimmed_github, _vitepress, _vitepress_words, _mkdocs), _ATTRIBUTE_ID, _CLASSES
    ),
}


def heading_anchors(headings: Iterable[str], name: str) -> list[tuple[str, ...]]:
    """Return the anchors of each of a page's headings, as the renderer `name` would make them.

    A heading with its own `{#id}` has only that. Any other has one for each slug function of the
    style, the preferred first, and repeats within the page are numbered.
    """
    style = STYLES[name]
    given_ids = []
    titles_without_id = []
    for heading in headings:
        given_id = ""
        if "{" in heading:
            given_id, heading = _split_attributes(heading, style)
        given_ids.append(given_id)
        if not given_id:
            titles_without_id.append(heading)

    slug_lists = []
    for make_slug in style.slugs:
        slugs = map(make_slug, titles_without_id)
        if style.separator == "-":
            slug_lists.append(_unique_with_hyphens(slugs, style.first_repeat))
        else:
            slug_lists.append(_unique_with_underscores(slugs, given_ids))

    generated = zip(*slug_lists, strict=True)
    anchors: list[tuple[str, ...]] = []
    for given_id in given_ids:
        if given_id:
            anchors.append((given_id,))
        else:
            anchors.append(next(generated))
    return anchors


def _split_attributes(heading: str, style: _Style) -> tuple[str, str]:
    """Return a heading's own id, as in `Setup {#install}`, or "", and the text to make a slug of.

    That text loses attributes such as `{.wide}`, if the renderer's `style` knows them. A heading
    with its own id needs no slug, so its text is returned as it is.
    """
    given_id = ""
    if style.explicit:
        match = re.search(style.explicit, heading)
        given_id = match[1] if match else ""
    if style.attributes and not given_id:
        heading = re.sub(style.attributes, "", heading)
    return given_id, heading


def explicit_id(heading: str) -> str:
    """Return the id in `Title {#id}`, `{ #id }` or `{: #id}`, which site generators honour."""
    match = re.search(_ATTRIBUTE_ID, heading)
    return match[1] if match else ""


def _unique_with_hyphens(slugs: Iterable[str], first_repeat: int) -> list[str]:
    """Number repeated slugs as GitHub does: `a`, `a-1`, `a-2`, if `first_repeat` is 1."""
    repeats: dict[str, int] = {}
    for base in slugs:
        slug = base
        while slug in repeats:
            repeats[base] += 1
            slug = f"{base}-{repeats[base]}"
        repeats[slug] = first_repeat - 1
    return list(repeats)


def _unique_with_underscores(slugs: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Number repeated slugs as Python-Markdown does: `a`, `a_1`, `a_2`.

    A repeated `a_7` becomes `a_8`. The ids in `taken`, and the empty slug, count as already used.
    """
    used = {"", *taken}
    unique = []
    for slug in slugs:
        while slug in used:
            base, underscore, count = slug.rpartition("_")
            has_number = underscore and count.isdigit()
            slug = f"{base}_{int(count) + 1}" if has_number else f"{slug}_1"
        used.add(slug)
        unique.append(slug)
    return unique
