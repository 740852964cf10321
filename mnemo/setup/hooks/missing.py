"""What a shared hook tells a teammate who has not installed mnemo."""

import json
import os
import re
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mnemo.core.snapshot.git import Git

_PACKAGE = "mnemo-check"
_TEST = "command -v mnemo >/dev/null"
# The guard as any clone may have written it, with what separates it from the next command.
INSTALL_GUARD = re.escape(_TEST) + r' \|\| \{ echo "[^"\n]*" >&2; exit 1; \}(?:; |\n)'
# An address that is safe inside any shell's quotes.
_PLAIN_ADDRESS = r"(?:https|ssh)://[\w@.:/~-]+"


def install_guard() -> str:
    """Return a line of shell that fails, with advice, if `mnemo` is not on PATH."""
    advice = "clone its repository and run pipx install . there. The public package is another tool"
    if address := _shareable(_installed_from()):
        advice = f"run pipx install git+{address}"
    message = f"This repository needs mnemo. To install it, {advice}"
    return f'{_TEST} || {{ echo "{message}" >&2; exit 1; }}'


def with_install_guard(command: str) -> str:
    return f"{install_guard()}; {command}"


def without_install_guard(command: str) -> str:
    return re.sub(INSTALL_GUARD, "", command)


def _installed_from() -> str:
    """Return the git address that mnemo was installed from, directly or through a clone, or ""."""
    try:
        origin = json.loads(metadata.distribution(_PACKAGE).read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return ""
    if "vcs_info" in origin:
        return str(origin["url"])
    if "dir_info" in origin:
        clone = url2pathname(urlsplit(origin["url"]).path)
        # Without a `.git` of its own, git would answer for some repository around it.
        if os.path.exists(os.path.join(clone, ".git")):
            return Git(clone).ask("config", "--local", "--get", "remote.origin.url") or ""
    return ""


def _shareable(written: str) -> str:
    """Return a git address as pip takes it, with no credentials, or "" if it is a local one."""
    address = urlsplit(re.sub(r"^(git@[\w.-]+):/?", r"ssh://\1/", written))
    if address.username != "git" or address.password:
        address = address._replace(netloc=address.netloc.rpartition("@")[2])
    if not re.fullmatch(_PLAIN_ADDRESS, address.geturl()):
        return ""
    return address.geturl()
