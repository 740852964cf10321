"""The anchors that renderers give to headings."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

_ASCII_DROPPED = bytes(c for c in range(128) if not (chr(c).isalnum() or chr(c) in "_- "))
_ENCLOSED_LETTERS = ((0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))
_MKDOCS_ID = r" +\{:? *(?:[^}]*\s)?#([^\s}]+)[^}]*\} *$"
_ATTRIBUTE_ID = r"\{:? *(?:[^{}]*\s)?#([^\s{}]+)[^{}]*\}[^\w\s]? *$"
_DOCUSAURUS_ID = r"\s*\{(?:/\*\s*)?#([^\s{}*]+)\s*(?:\*/)?\}$"


def github_slug(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_DROPPED).decode().lower().replace(" ", "-")
    return "".join(filter(_kept, text.lower())).replace(" ", "-")


@cache
def _kept(character: str) -> bool:
    category = unicodedata.category(character)
    return (
        category[0] in "LM"
        or category in ("Nd", "Nl", "Pc")
        or character in " -"
        or any(low <= ord(character) <= high for low, high in _ENCLOSED_LETTERS)
    )


def _vitepress_words(text: str) -> str:
    plain = re.sub("[\u0300-\u036f\0-\x1f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", plain)


def _vitepress(text: str) -> str:
    return re.sub(r"\A(?=[0-9])", "_", _vitepress_words(_no_emoji(text)).strip("-")).lower()


def _mkdocs(text: str) -> str:
    return _mkdocs_unicode(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())


def _mkdocs_unicode(text: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())


def _pymdownx(text: str) -> str:
    return re.sub(r"[^\w\- ]", "", text.strip()).replace(" ", "-")


def _alphanumeric(text: str) -> str:
    """Hugo's and mdBook's, which drop combining marks."""
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.strip().lower()))


def _mintlify(text: str) -> str:
    return re.sub(r"[-\s.]+", "-", re.sub(r"[()`\"?:,!]", "", text.strip().lower())).strip("-")


def docutils_id(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"\A[-0-9]+|-+\Z", "", re.sub(r"[^a-z0-9]+", "-", plain)) or text.lower()


def _no_emoji(text: str) -> str:
    return re.sub(r"(?<!\w):[a-z0-9_+-]+:(?!\w)", "", text)


def _typeset(text: str) -> str:
    """Smart punctuation joins hyphens into a dash, which no slug keeps."""
    return re.sub(r"---?", "–", text)


def _trimmed(text: str) -> str:
    return github_slug(text.strip())


class _Style(NamedTuple):
    # The usual one first. Others are those of another version, or of a setting that is not read.
    slugs: tuple[Callable[[str], str], ...]
    # What gives a heading an id of its own, and what else at its end is not part of its text.
    explicit: str = "(?!)"
    attributes: str = "(?!)"
    separator: str = "-"


def _python_markdown(*slugs: Callable[[str], str]) -> _Style:
    return _Style(slugs, _MKDOCS_ID, r" +\{:? *[^}\s][^}]*\} *$", "_")


_CLASSES = r"\s*\{[:.][^{}]*\}\s*$"
STYLES = {
    "github": _Style((github_slug,)),
    # GitLab joined runs of hyphens before version 17, and such servers are still in use.
    "gitlab": _Style((github_slug, lambda text: re.sub("-+", "-", github_slug(text)))),
    # For docs that are read on GitHub, and on a site that makes a hyphen of every sign.
    "hyphens": _Style((github_slug, _vitepress)),
    "mkdocs": _python_markdown(_mkdocs),
    "mkdocs-emoji": _python_markdown(lambda text: _mkdocs(_no_emoji(text))),
    "mkdocs-unicode": _python_markdown(lambda text: _mkdocs_unicode(_no_emoji(text))),
    "pymdownx": _python_markdown(lambda text: _pymdownx(_no_emoji(text))),
    "pymdownx-lower": _python_markdown(lambda text: _pymdownx(_no_emoji(text)).lower()),
    "docusaurus": _Style((github_slug,), _DOCUSAURUS_ID),
    "vitepress": _Style((_vitepress,), _ATTRIBUTE_ID, _CLASSES),
    "astro": _Style((github_slug, lambda text: github_slug(_typeset(text)).removesuffix("-"))),
    "hugo": _Style(
        (_alphanumeric, lambda text: _alphanumeric(_no_emoji(_typeset(text)))),
        _ATTRIBUTE_ID,
        _CLASSES,
    ),
    "mdbook": _Style(
        (_alphanumeric, lambda text: _alphanumeric(_typeset(text))), _ATTRIBUTE_ID, _CLASSES
    ),
    "kramdown": _Style((github_slug,), _ATTRIBUTE_ID),
    "myst": _Style((_trimmed, docutils_id)),
    "docutils": _Style((docutils_id, github_slug)),
    "mintlify": _Style(
        (_mintlify, _trimmed, lambda text: _mintlify(text).strip("_")), _DOCUSAURUS_ID
    ),
    # For a generator, or a function, that is not known.
    "any": _Style((_trimmed, _vitepress, _vitepress_words, _mkdocs), _ATTRIBUTE_ID, _CLASSES),
}


def heading_anchors(headings: Iterable[str], name: str) -> list[tuple[str, ...]]:
    """For each heading of a page, in order, its anchors with the preferred one first."""
    style, texts = STYLES[name], list(headings)
    given = [
        match[1] if "{" in text and (match := re.search(style.explicit, text)) else ""
        for text in texts
    ]
    rest = [
        re.sub(style.attributes, "", text) if "{" in text else text
        for text, own in zip(texts, given, strict=True)
        if not own
    ]
    number = _numbered if style.separator == "-" else partial(_counted, taken=given)
    generated = zip(*(number(map(slug, rest)) for slug in style.slugs), strict=True)
    return [(own,) if own else next(generated) for own in given]


def explicit_id(heading: str) -> str:
    """The id in `Title {#id}`, `{ #id }` or `{: #id}`, which site generators honour."""
    match = re.search(_ATTRIBUTE_ID, heading)
    return match[1] if match else ""


def _numbered(slugs: Iterable[str]) -> list[str]:
    repeats: dict[str, int] = {}
    for base in slugs:
        slug = base
        while slug in repeats:
            repeats[base] += 1
            slug = f"{base}-{repeats[base]}"
        repeats[slug] = 0
    return list(repeats)


def _counted(slugs: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Python-Markdown counts on from any number that a slug ends in."""
    used, found = {"", *taken}, []
    for slug in slugs:
        while slug in used:
            base, mark, count = slug.rpartition("_")
            slug = f"{base}_{int(count) + 1}" if mark and count.isdigit() else f"{slug}_1"
        used.add(slug)
        found.append(slug)
    return found
