"""Resolving links as GitHub renders them: against the tree, with case-sensitive paths."""

import posixpath
import re
from urllib.parse import quote, unquote

from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import FOREIGN, Reach, Resolution, Target
from mnemo.model.text import nfc
from mnemo.snapshot.tree import FILE, FOLDER


def split_link(link: str) -> tuple[str, str]:
    """The path as written and the decoded fragment."""
    address, _, fragment = link.partition("#")
    return address.partition("?")[0], nfc(unquote(fragment) if "%" in fragment else fragment)


def address_of(source: str, written: str, target: str) -> str:
    """The way from `source` to `target` as a URL, in the style of `written`."""
    return encoded(plain_address(source, written, target), written)


def plain_address(source: str, written: str, target: str) -> str:
    """The same as a path. A target above the repository's top starts with `../`."""
    folder = paths.parent(source)
    if written.startswith("/"):
        address = "/" + target
    elif f"{target}/".startswith("../"):
        address = "../" * len(paths.ancestors(folder)) + target
    else:
        address = posixpath.relpath("/" + target, "/" + folder)
    if written.startswith("./") and not f"{address}/".startswith(("./", "../")):
        address = "./" + address
    return address.rstrip("/") + "/" if written.endswith("/") else address


def lexical_aim(source: str, address: str) -> str:
    """The path that an address spells. It starts with `../` if it climbs above the top."""
    folder = "" if address.startswith("/") else paths.parent(source)
    path = posixpath.normpath(paths.child(folder, address.lstrip("/")))
    return "" if path == "." else path


def on_github(workspace: Workspace, source: str, link: str) -> Resolution:
    """The file or folder that a link leads to. Its fragment is not looked up."""
    written, fragment = split_link(link)
    if not written:
        return Resolution(Reach.FOUND, (Target(source, fragment),))
    folder = "" if written.startswith("/") else paths.parent(source)
    path = paths.join(folder, unquote(written).lstrip("/"))
    if path is None:
        return FOREIGN
    if (found := workspace.find(path)) is None:
        return Resolution(Reach.NO_FILE, (Target(path, fragment),))
    is_seen = found.kind in (FILE, FOLDER)
    return Resolution(Reach.FOUND, (Target(found.path, fragment),)) if is_seen else FOREIGN


def is_route(written: str) -> bool:
    """Whether it is written as a site's address for a page, and not as a file's name."""
    return not re.search(r"\.(?!html?\Z)[A-Za-z]\w{0,8}\Z", written)


def encoded(address: str, written: str, also: str = "") -> str:
    """With the escapes that a link needs, those that `written` chose, and those of `also`."""
    needed = {each for each in ' ()<>"[]{}`^$' if each not in written} | set("%#?|\\" + also)
    if ":" in address.partition("/")[0]:
        # It would pass for a scheme.
        needed.add(":")
    if re.search(r"&#?\w+;", address):
        needed.add("&")
    escapes_all = "%" in written and written.isascii() and re.search("%[89A-Fa-f]", written)
    return "".join(
        quote(c, errors="surrogateescape")
        if c in needed or not c.isprintable() or (escapes_all and not c.isascii())
        else c
        for c in address
    )


def as_one_word(address: str) -> str:
    """For running text, where nothing but its characters shows where an address ends."""
    return re.sub(r"[^\w./-]", lambda sign: quote(sign[0]).replace("~", "%7E"), address)
