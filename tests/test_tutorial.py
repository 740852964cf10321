"""The tutorial works as it is written."""

import os
import re
import sys
from pathlib import Path

import pytest

from harness import Repo

TUTORIAL = Path(__file__).parent.parent / "docs/tutorial.md"


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="runs sh")
def test_every_command(tmp_path):
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", TUTORIAL.read_text("utf-8")))
    script, refusals = re.subn(r"(?m)^(.*)# refused$", r"if \1; then exit 9; fi", script)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = Repo(tmp_path).process("sh", "-ec", script.replace(" && ", "; "), env={"PATH": path})
    assert (refusals, result.status) == (3, 0), result.out + result.err
    for rule in ("stale-path", "broken-anchor", "frozen-ledger", "citation-superseded"):
        assert f"reject[{rule}]" in result.err
