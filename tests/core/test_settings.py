"""A setting's one declaration serves the parser, the gate, `mv` and the manual."""

import pytest

from harness import PROJECT, TOML
from mnemo.core.config.schema import Files
from mnemo.core.config.settings import PathSetting
from mnemo.features import FEATURES

GROUPS = [Files, *(group for feature in FEATURES for group in feature.settings)]
SETTINGS = [setting for group in GROUPS for setting in group.declared()]


def test_no_key_is_declared_twice():
    keys = [setting.key for setting in SETTINGS]
    assert len(keys) == len(set(keys))


def test_the_manual_names_every_key():
    manual = "".join(page.read_text("utf-8") for page in (PROJECT / "docs").glob("*.md"))
    assert [setting.key for setting in SETTINGS if setting.key.split(".")[-1] not in manual] == []


@pytest.mark.parametrize(
    "setting",
    [setting for setting in SETTINGS if isinstance(setting, PathSetting)],
    ids=lambda setting: setting.key,
)
def test_every_setting_that_holds_paths_follows_a_move(repo, setting):
    table, key = setting.key.split(".")
    file = "old/1-a.md"
    if key == "sidecar_path":
        file = "old/store.json"
    is_one_path = key in ("default_doc", "sidecar_path", "output_path", "root")
    named = "old" if key == "root" else file
    value = f'"{named}"' if is_one_path else f'["{named}"]'
    text = '{"schema_version": 1}' if key == "sidecar_path" else "# A\n"
    repo.commit({TOML: f"[{table}]\n{key} = {value}\n", file: text})

    repo.ok("mv", "old", "new")
    assert repo.read(TOML) == f"[{table}]\n{key} = {value.replace('old', 'new')}\n"
