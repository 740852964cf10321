"""The script that compares two versions of mnemo, run here on two small stand-ins."""

import runpy
import sys

import pytest

from harness import PROJECT, Repo

CI = PROJECT / "ci"
STAND_IN = """\
import pathlib, sys
with open({log!r}, "a") as log:
    print(sys.argv[1], file=log)
if sys.argv[1] == "init":
    pathlib.Path("mnemosyne.toml").write_text({word!r})
elif sys.argv[1] in ("doctor", "mv"):
    sys.exit({word!r})
print("{{}}")
"""


@pytest.mark.skipif(not (CI.parent / ".venv").exists(), reason="the script runs .venv's Python")
def test_differences_are_shown_and_old_answers_are_kept(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "path", [str(CI), *sys.path])
    compare = runpy.run_path(str(CI / "compare.py"))
    clone = Repo(tmp_path / "clone", "-b", "main").commit({"a.md": "# A\n", "b.py": "pass\n"})
    versions = {}
    for word in ("old", "new"):
        script = STAND_IN.format(log=str(tmp_path / f"{word}.log"), word=word)
        Repo(tmp_path / word).write({"mnemo/__init__.py": "", "mnemo/__main__.py": script})
        versions[word] = compare["Version"](word, tmp_path / word)

    def run_comparison():
        baseline = compare["Baseline"](versions["old"], clone.root, tmp_path / "answers")
        # `init`, `doctor` and two moves.
        assert compare["_compare"](baseline, versions["new"], clone.root, 10) == 4
        assert clone.git("status", "--porcelain") == ""
        return capsys.readouterr().out, (tmp_path / "old.log").read_text()

    diff, old_runs = run_comparison()
    assert '-written: "old"\n+written: "new"' in diff and "moved/moved-b.py" in diff
    assert run_comparison() == (diff, old_runs)
    clone.commit({"a.md": "# B\n"})
    assert run_comparison() == (diff, old_runs * 2)
