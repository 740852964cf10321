"""What a shared hook tells a teammate who has not installed mnemo."""

import json
import re
from importlib import metadata
from urllib.parse import urlsplit

_PACKAGE = "mnemo-check"
_TEST = "command -v mnemo >/dev/null"
# The guard as any clone may have written it, with what separates it from the next command.
INSTALL_GUARD = re.escape(_TEST) + r' \|\| \{ echo "[^"\n]*" >&2; exit 1; \}(?:; |\n)'
# An address that is safe inside any shell's quotes.
_PLAIN_ADDRESS = r"(?:https|ssh)://[\w@.:/~-]+"


def install_guard() -> str:
    """Return a line of shell that fails, with advice, if `mnemo` is not on PATH."""
    advice = "run pipx install . in a clone of it, since the public package mnemo is not it"
    if address := _installed_from():
        advice = f"run pipx install git+{address}"
    return (
        f'{_TEST} || {{ echo "This repository needs mnemo. To install it, {advice}" >&2; exit 1; }}'
    )


def with_install_guard(command: str) -> str:
    return f"{install_guard()}; {command}"


def without_install_guard(command: str) -> str:
    return re.sub(INSTALL_GUARD, "", command)


def _installed_from() -> str:
    """Return the address of the git repository that pip installed mnemo from, or ""."""
    try:
        origin = json.loads(metadata.distribution(_PACKAGE).read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return ""
    if "vcs_info" not in origin:
        return ""
    address = urlsplit(origin["url"])
    if address.username != "git" or address.password:
        # It goes into a tracked file, which must hold nobody's credentials.
        address = address._replace(netloc=address.netloc.rpartition("@")[2])
    if not re.fullmatch(_PLAIN_ADDRESS, address.geturl()):
        return ""
    return str(address.geturl())
