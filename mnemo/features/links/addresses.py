"""Resolving links as GitHub renders them: against the tree, with case-sensitive paths."""

import posixpath
import re
from urllib.parse import quote, unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, Reach, Resolution, Target
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.tree import FILE, FOLDER

# A suffix such as `.md` or `.png`. A route may end in `.html`, or in a number as `v1.2` does.
_FILE_SUFFIX = r"\.(?!html?\Z)[A-Za-z]\w{0,8}\Z"
# Signs that mean something in any URL, and those that a link only may have trouble with.
_ALWAYS_ESCAPED = "%#?|\\"
_USUALLY_ESCAPED = ' ()<>"[]{}`^$'
# Such as `&amp;` or `&#38;`.
_HTML_ENTITY = r"&#?\w+;"
# The escape of a byte beyond ASCII, such as `%C3`.
_NON_ASCII_ESCAPE = "%[89A-Fa-f]"


def split_link(link: str) -> tuple[str, str]:
    """Return a link's path as it is written, without a query, and its decoded fragment."""
    address, _, fragment = link.partition("#")
    if "%" in fragment:
        fragment = unquote(fragment)
    return address.partition("?")[0], nfc(fragment)


def decoded_path(link: str) -> str:
    """Return a link's path with its escapes undone: `a b.md` for `a%20b.md#c`."""
    return unquote(split_link(link)[0])


def url_to(source: str, written: str, target: str) -> str:
    """Return a URL that leads from the file `source` to `target`, in the style of `written`."""
    return percent_encode(plain_address(source, written, target), written)


def plain_address(source: str, written: str, target: str) -> str:
    """Return a path that leads from the file `source` to `target`, in the style of `written`.

    It keeps a leading `/` or `./` and a trailing slash, and is not percent-encoded. A target
    above the repository's top starts with `../`.
    """
    folder = paths.parent(source)
    if written.startswith("/"):
        address = "/" + target
    elif f"{target}/".startswith("../"):
        # Climb to the repository's top first. `relpath` would drop the target's own `../`.
        address = "../" * len(paths.ancestors(folder)) + target
    else:
        address = posixpath.relpath("/" + target, "/" + folder)
    if written.startswith("./") and not f"{address}/".startswith(("./", "../")):
        address = "./" + address
    if written.endswith("/"):
        return address.rstrip("/") + "/"
    return address


def spelled_path(source: str, address: str) -> str:
    """Return the repository path that an address in the file `source` names, existing or not.

    `../b.md` in `docs/a/x.md` gives `docs/b.md`. The repository's root is "", and a path above it
    starts with `../`.
    """
    path = posixpath.normpath(paths.child(_start_folder(source, address), address.lstrip("/")))
    if path == ".":
        return ""
    return path


def _start_folder(source: str, address: str) -> str:
    """Return the folder that an address is relative to: the root for `/a`, or else `source`'s."""
    if address.startswith("/"):
        return ""
    return paths.parent(source)


def on_github(workspace: Workspace, source: str, link: str) -> Resolution:
    """Return the file or folder that a link in `source` leads to on GitHub.

    Its fragment is not looked up. A link that leaves the repository, or leads to a symlink or a
    submodule, is `FOREIGN`, which means that it is not checked.
    """
    written, fragment = split_link(link)
    if not written:
        # A bare `#fragment` stays in its own file.
        return Resolution(Reach.FOUND, (Target(source, fragment),))
    path = paths.join(_start_folder(source, written), unquote(written).lstrip("/"))
    if path is None:
        return FOREIGN
    entry = workspace.find(path)
    if entry is None:
        return Resolution(Reach.NO_FILE, (Target(path, fragment),))
    if entry.kind not in (FILE, FOLDER):
        return FOREIGN
    return Resolution(Reach.FOUND, (Target(entry.path, fragment),))


def is_route(written: str) -> bool:
    """Return whether an address is written as a site's route to a page, and not as a file's name.

    `guide/`, `guide` and `guide.html` are routes. `guide.md` and `logo.png` are not.
    """
    return not re.search(_FILE_SUFFIX, written)


def is_route_or_rooted(address: str) -> bool:
    """Return whether a site looks an address up among what it serves, and not beside its page."""
    return is_route(address) or address.startswith("/")


def looks_like_scheme(address: str) -> bool:
    """Return whether a path would be misread as a URL with a scheme, as `a:b.md` would."""
    return ":" in address.partition("/")[0]


def percent_encode(address: str, written: str, also: str = "") -> str:
    """Return an address percent-encoded for a link. `also` lists more characters to escape.

    It follows the style of the earlier address `written`: a space or a bracket that was bare there
    stays so, and letters beyond ASCII are escaped only if they all were there.
    """
    escaped = set(_USUALLY_ESCAPED).difference(written)
    escaped.update(_ALWAYS_ESCAPED, also)
    if looks_like_scheme(address):
        escaped.add(":")
    if re.search(_HTML_ENTITY, address):
        escaped.add("&")
    escapes_non_ascii = written.isascii() and re.search(_NON_ASCII_ESCAPE, written)

    pieces = []
    for char in address:
        if char in escaped or not char.isprintable() or (escapes_non_ascii and not char.isascii()):
            pieces.append(quote(char, errors="surrogateescape"))
        else:
            pieces.append(char)
    return "".join(pieces)


def as_one_word(address: str) -> str:
    """Percent-encode every character of an address but letters, digits, `.`, `/`, `-` and `_`.

    This is for running text, where nothing but its characters shows where an address ends.
    """
    # `quote` leaves a tilde as it is.
    return re.sub(r"[^\w./-]", lambda char: quote(char[0]).replace("~", "%7E"), address)
