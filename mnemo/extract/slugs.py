"""The anchors that renderers give to headings."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

_ASCII_DROPPED = bytes(c for c in range(128) if not (chr(c).isalnum() or chr(c) in "_- "))
_ENCLOSED_LETTERS = ((0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))
_MKDOCS_ID = r" +\{:? *(?:[^}]*\s)?#([^\s}]+)[^}]*\} *$"
_ATTRIBUTE_ID = r"\{:? *(?:[^{}]*\s)?#([^\s{}]+)[^{}]*\} *$"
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


def heading_anchors(headings: Iterable[str], style: str) -> list[tuple[str, ...]]:
    """For each heading of a page, in order, its anchors with the preferred one first."""
    headings = list(headings)
    if style == "gitlab":
        # GitLab joined runs of hyphens before version 17, and such servers are still in use.
        old = _numbered(re.sub("-+", "-", github_slug(text)) for text in headings)
        return list(zip(_numbered(map(github_slug, headings)), old, strict=True))
    if style == "mkdocs":
        return _with_explicit_ids(headings, _MKDOCS_ID, _mkdocs_slugs)
    if style == "docusaurus":
        return _with_explicit_ids(headings, _DOCUSAURUS_ID, _docusaurus_slugs)
    return [(slug,) for slug in _numbered(map(github_slug, headings))]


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


def _with_explicit_ids(
    headings: list[str], pattern: str, generate: Callable[[list[str], set[str]], list[str]]
) -> list[tuple[str, ...]]:
    explicit = [match and match[1] for match in (re.search(pattern, text) for text in headings)]
    rest = [text for text, given in zip(headings, explicit, strict=True) if not given]
    generated = iter(generate(rest, {given for given in explicit if given}))
    return [(given or next(generated),) for given in explicit]


def _docusaurus_slugs(headings: list[str], _explicit: set[str]) -> list[str]:
    return _numbered(map(github_slug, headings))


def _mkdocs_slugs(headings: list[str], taken: set[str]) -> list[str]:
    slugs = []
    for text in headings:
        plain = re.sub(r" +\{:? *[^}\s][^}]*\} *$", "", text)
        plain = unicodedata.normalize("NFKD", plain).encode("ascii", "ignore").decode()
        slug = re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())
        while not slug or slug in taken:
            base, mark, count = slug.rpartition("_")
            slug = f"{base}_{int(count) + 1}" if mark and count.isdigit() else f"{slug}_1"
        taken.add(slug)
        slugs.append(slug)
    return slugs
