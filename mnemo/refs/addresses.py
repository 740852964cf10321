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
    """The way from `source` to `target`, in the style of `written`."""
    if written.startswith("/"):
        address = "/" + target
    else:
        address = posixpath.relpath("/" + target, "/" + paths.parent(source))
        address = "./" + address if written.startswith("./") and address[0] != "." else address
    return encoded(address + "/" * written.endswith("/"), written)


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


def encoded(address: str, written: str) -> str:
    """With the escapes that a link needs, and those that `written` chose."""
    unsafe = '%#?()<>"' + ("" if " " in written else " ")
    unsafe = "".join(c for c in unsafe if c not in written or c == "%")
    escape_all = "%" in written and written.isascii()
    return "".join(
        quote(c) if c in unsafe or (escape_all and not c.isascii()) else c for c in address
    )
