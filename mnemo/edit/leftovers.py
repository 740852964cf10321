"""Searching all text for what a move made stale, wherever no reference is read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from mnemo.config.schema import CONFIG_NAMES
from mnemo.edit.moves import Moves
from mnemo.edit.published import Readdressed
from mnemo.extract.formats import doc_format
from mnemo.extract.formats.source.languages import is_code, language_of
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place
from mnemo.model.text import line_end, line_start
from mnemo.model.wording import shorten
from mnemo.refs.addresses import lexical_aim
from mnemo.refs.mentions.drift import files_by_name
from mnemo.refs.sites.routes import bare_route, serve
from mnemo.snapshot.search import files_holding

_REACH = 300
_SEPARATOR = r"""\\+|["']\s*[/+]\s*["']/?"""
_ARGUMENTS = r"""["'], *["']"""
_FORGE = r"(?:/(?:blob|tree|raw|edit|branch)|raw\.githubusercontent\.com/[^/]+/[^/]+)/.+/\Z"


class _Sighting(NamedTuple):
    """An old name in a text, with the rest of the path or URL around it."""

    file: str
    # The steps before it, each with its slash.
    lead: str
    name: str
    # What follows it, such as a suffix or more steps.
    rest: str
    is_quoted: bool
    # A colon or an equals sign follows.
    is_key: bool


class Leftovers:
    def __init__(self, moves: Moves, after: Workspace, routes: list[Readdressed]) -> None:
        self._moves, self._after = moves, after
        self._paths: defaultdict[str, list[str]] = defaultdict(list)
        self._routes: defaultdict[str, list[Readdressed]] = defaultdict(list)
        for old in moves.outermost:
            self._paths[paths.name(old) if self._was_folder(old) else paths.stem(old)].append(old)
        for each in routes:
            if name := paths.name(bare_route(each.old)):
                self._routes[name].append(each)

    def find(self) -> Iterator[tuple[Place, str]]:
        """Each place, and what is wrong there."""
        names = {form for name in (*self._paths, *self._routes) for form in (name, quote(name))}
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pattern = re.compile(rf"(?<![\w.-])(?:{either})(?![\w-])".encode(errors="surrogateescape"))
        for file in files_holding(self._after.snapshot, names) if names else ():
            text = self._after.text(file)
            if file.endswith(CONFIG_NAMES):
                # What `init` has to say of its settings names no folder of the user's.
                text = re.sub(rb"(?m)^#.*", lambda comment: b" " * len(comment[0]), text)
            for match in pattern.finditer(text):
                if self._is_stale(seen := _sighting(file, match)):
                    said = shorten(seen.lead + seen.name + seen.rest.rstrip("."))
                    yield Place(file, match.start()), f"still says `{said}`"

    def _was_folder(self, old: str) -> bool:
        return bool(self._moves.before.snapshot.children(old))

    def _is_stale(self, seen: _Sighting) -> bool:
        is_path = any(self._names_path(seen, old) for old in self._paths.get(seen.name, ()))
        return is_path or any(self._names_route(seen, r) for r in self._routes.get(seen.name, ()))

    def _names_path(self, seen: _Sighting, old: str) -> bool:
        suffix = paths.name(old).removeprefix(seen.name)
        has_suffix = bool(suffix and re.match(rf"{re.escape(suffix)}(?![\w-]|\.\w)", seen.rest))
        if not has_suffix and re.match(r"[./]\w" if suffix else r"\.\w", seen.rest):
            return False
        if suffix and not has_suffix and self._after.find(old.removesuffix(suffix)):
            # `setup.md` has become `setup/index.md`.
            return False
        is_mere_word = not (seen.lead or has_suffix or re.match("/", seen.rest))
        if is_mere_word:
            # `working-directory: docs` names a folder. In prose or a program it is just a word.
            return old == seen.name and not seen.is_key and _holds_commands(seen.file)
        address = seen.lead + paths.name(old)
        nearby = lexical_aim(seen.file, address)
        if not address.startswith("/") and nearby == old:
            return True
        if self._after.find(nearby) and address[0] != "/":
            return False
        if suffix and not has_suffix and "/" not in address.lstrip("./"):
            return False
        namesakes = self._after.derive(files_by_name, "").get(paths.name(old), ())
        if _ends_with(address, old):
            if "://" in address and "/" not in old and not re.search(_FORGE, seen.lead):
                return False
            return not any(_ends_with(address, each) and each.endswith(old) for each in namesakes)
        tail = re.sub(r"\A(?:\.{0,2}/)+", "", address)
        return _ends_with(old, tail) and not any(_ends_with(each, tail) for each in namesakes)

    def _names_route(self, seen: _Sighting, route: Readdressed) -> bool:
        old, address = bare_route(route.old), seen.lead + seen.name
        if not re.fullmatch(r"(?:/index)?(?:\.html|\.mdx?)?/?\.*", seen.rest):
            return False
        if not _ends_with(address, old):
            return False
        nearby = lexical_aim(seen.file, address)
        is_nearby = any(self._after.find(nearby + end) for end in (".md", ".mdx", "/index.md"))
        if is_nearby and not address.startswith("/"):
            # A translation, say, has a page of that name of its own.
            return False
        front = address.removesuffix(old)
        is_url = "://" in front
        front = re.sub(r"\A.*://[^/]*", "", front)
        is_another_page = front.strip("./") and serve(self._after, route.site, front + old)
        is_new = _ends_with(address, bare_route(route.new)) and len(route.new) > len(route.old)
        if is_another_page or is_new:
            return False
        if "/" in old or is_url or re.fullmatch(r"[./]+", front):
            return True
        if front:
            return front == route.site.base
        is_in_site = paths.is_within(seen.file, route.site.root) and not doc_format(seen.file)
        return seen.is_quoted and is_in_site and not seen.is_key


def _sighting(file: str, match: re.Match[bytes]) -> _Sighting:
    text, (start, end) = match.string, match.span()
    before = text[max(line_start(text, start), start - _REACH) : start].decode(errors="ignore")
    after = text[end : min(line_end(text, end), end + _REACH)].decode(errors="ignore")
    # A program may spell a path as `"a" / "b"`, `join("a", "b")`, or with backslashes.
    joined = re.sub(f"{_SEPARATOR}|{_ARGUMENTS}" if "(" in before else _SEPARATOR, "/", before)
    lead = re.match(r"/(?:[\w%@+~./-]|(?<=//):)*|", joined[::-1])
    rest = re.match(r"[\w./-]*", after)
    assert lead is not None and rest is not None
    is_quoted = before[-1:] in ("'", '"') and after[:1] == before[-1:]
    is_key = bool(re.match(r"""["']? *[:=]""", after))
    name = unquote(match[0].decode(errors="surrogateescape"))
    return _Sighting(file, unquote(lead[0][::-1]), name, rest[0], is_quoted, is_key)


def _ends_with(path: str, tail: str) -> bool:
    return f"/{path}".endswith(f"/{tail}")


def _holds_commands(file: str) -> bool:
    if language_of(file) in ("bash", "make", "dockerfile"):
        return True
    return not (doc_format(file) or is_code(file) or file.endswith((".html", ".css", ".txt")))
