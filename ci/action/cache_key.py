"""Print a name for the Action's environment, which changes with all that goes into it."""

import hashlib
import platform
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def cache_key(settings: list[str]) -> str:
    """Return a hash of the install's settings, this Python and mnemo's source."""
    python = (sys.executable, sys.version, platform.machine())
    digest = hashlib.sha256(repr((settings, *python)).encode())
    sources = [ROOT / "pyproject.toml", *ROOT.glob("mnemo/**/*.*"), *ROOT.glob("rules/**/*.*")]
    for path in sorted(sources):
        if path.suffix != ".pyc":
            digest.update(path.relative_to(ROOT).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:20]


if __name__ == "__main__":
    print(cache_key(sys.argv[1:]), end="")
