"""A new feature reaches `init` and `doctor` through its table's row."""

import tomllib

import pytest

from harness import TOML
from mnemo.core.feature import Feature, FeatureEntry
from mnemo.core.setup import MergeDriver, Setup
from mnemo.core.setup.lines import Gap, Line
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features import FEATURES


class LoomSetup(Setup):
    def foreign_patterns(self, survey):
        return ["offcuts/"]

    def tables(self, survey):
        looms = [path for path in survey.files if path.endswith(".loom")]
        yield NewTable("[looms]", [setting("paths", looms)], 5, [Line("hand looms", 5)])

    def missing_tables(self, survey):
        return self.tables(survey)

    def protected(self, workspace):
        yield Line("every loom", rank=5)

    def gaps(self, workspace):
        yield Gap("the shuttles", "oil them", rank=5)

    def diagnose(self, verdict):
        yield Gap("a reed is bent", "straighten it", rank=5, is_failure=True)

    def merge_driver(self, scope):
        return MergeDriver("looms", "the looms' driver", "Looms", "weave %O %A %B", ("a.loom",))


class LoomFeature(Feature):
    def read_settings(self, config, top):
        if "looms" in top:
            top.table("looms").strings("paths")
        return config

    def setup(self):
        return LoomSetup()


class TestANewFeature:
    @pytest.fixture
    def mill(self, repo, monkeypatch):
        monkeypatch.setattr(FEATURES, "rows", [*FEATURES.rows, FeatureEntry(LoomFeature)])
        return repo.commit({"a.loom": "", "offcuts/b.loom": ""})

    def test_init(self, mill):
        output = mill.ok("init").out
        assert "Now protected:\n  - every loom\n" in output
        assert "Not checked: hand looms.\nNot checked: the shuttles; oil them.\n" in output
        assert list(tomllib.loads(mill.read(TOML)).items()) == [
            ("workspace", {"exclude": ["offcuts/"]}),
            ("looms", {"paths": ["a.loom"]}),
            ("mentions", {}),
        ]

    def test_doctor_and_its_remedies(self, mill):
        output = mill.commit({TOML: ""}).mnemo("doctor").out
        assert "warn hook: the looms' driver is not installed" in output
        assert "could also use [looms], [mentions]" in output
        assert "fail unguarded: a reed is bent" in output
        assert "Added [looms], [mentions]" in mill.ok("init", "--update").out
        assert "Installed the looms' driver" in mill.ok("install-hooks").out
        assert mill.read(".gitattributes") == "/a.loom merge=looms\n"
        assert "Removed the looms' driver" in mill.ok("uninstall-hooks").out
