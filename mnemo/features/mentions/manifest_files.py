"""The table of the files that define names for some tool. `scanning/manifests.py` reads them."""

import re
from typing import NamedTuple

from mnemo.features.mentions.scanning.runners import EXTRA, FEATURE, PACKAGE, PROGRAM


class Manifest(NamedTuple):
    # A pattern for its name.
    file_name: str
    # The families that it may define names of.
    families: tuple[str, ...]


MANIFESTS = {
    "npm": Manifest(r"package\.json", (PACKAGE,)),
    "make": Manifest(r"(?:GNU)?[Mm]akefile(?:\.\w+)?|.+\.mk", ("make",)),
    "just": Manifest(r"\.?[Jj]ustfile|.+\.just", ("just",)),
    "pyproject": Manifest(r"pyproject\.toml", (PROGRAM, EXTRA, "pdm", "poe", "hatch", "tox")),
    "hatch": Manifest(r"hatch\.toml", ("hatch",)),
    "tox": Manifest(r"tox\.ini", ("tox",)),
    "tox_toml": Manifest(r"tox\.toml", ("tox",)),
    "nox": Manifest(r"noxfile\.py", ("nox",)),
    "task": Manifest(r"[Tt]askfile(?:\.\w+)?\.ya?ml", ("task",)),
    "mise": Manifest(r"\.?mise(?:\.\w+)?\.toml|\.?mise/config\.toml", ("mise",)),
    "cargo": Manifest(r"Cargo\.toml", (FEATURE,)),
    "cargo_aliases": Manifest(r"\.cargo/config\.toml", ("cargo",)),
    "go": Manifest(r"go\.mod", ()),
}
_ANY_MANIFEST = re.compile("|".join(f"(?P<{k}>{row.file_name})" for k, row in MANIFESTS.items()))
_MISE_TASK_FILE = r"(?:.*/)?(?:\.?mise-tasks|\.?mise/tasks)/([\w/:-]+)(?:\.\w+)?"


def manifest_kind(path: str) -> str:
    """Give a file's row in `MANIFESTS`, or "" if it defines no names.

    Where a file is itself one task of mise, its name follows the row's.
    """
    name = path.rpartition("/")[2]
    if "tasks/" in path and (task := re.fullmatch(_MISE_TASK_FILE, path)):
        return f"mise {task[1].removesuffix('/_default').replace('/', ':')}"
    if name == "config.toml":
        name = "/".join(path.split("/")[-2:])
    match = _ANY_MANIFEST.fullmatch(name)
    return (match.lastgroup or "") if match else ""
