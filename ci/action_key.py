"""Print a name for the Action's environment, which changes with all that goes into it."""

import hashlib
import platform
import sys
from pathlib import Path

root = Path(__file__).resolve().parent.parent
digest = hashlib.sha256(
    repr((sys.argv[1:], sys.executable, sys.version, platform.machine())).encode()
)
for path in sorted(
    [root / "pyproject.toml", *root.glob("mnemo/**/*.*"), *root.glob("rules/**/*.*")]
):
    if path.suffix != ".pyc":
        digest.update(path.relative_to(root).as_posix().encode() + b"\0" + path.read_bytes())
print(digest.hexdigest()[:20], end="")
