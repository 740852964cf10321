import os
import sys

import pytest
from hypothesis import settings

from harness import CODE, CONFIG, STORE, TOML, WORKSPACE, Repo, store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """The tests may themselves be running in a hook or in CI."""
    with pytest.MonkeyPatch.context() as patch:
        inherited = ("GIT_", "GITHUB_", "GITLAB_", "PRE_COMMIT", "CI_", "MNEMO_", "NO_COLOR")
        for name in [name for name in os.environ if name.startswith(inherited)]:
            patch.delenv(name)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_EDITOR", "true")
        patch.setenv("MNEMO_DEBUG", "1")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "work", "--initial-branch=main")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Give a home folder, with no vault named in it or in the environment."""
    home = Repo(tmp_path / "home")
    monkeypatch.setenv("HOME", str(home.root))
    monkeypatch.setenv("USERPROFILE", str(home.root))
    monkeypatch.delenv("OBSIDIAN_VAULT_PATH", raising=False)
    return home


@pytest.fixture
def docs(repo):
    return repo.commit(WORKSPACE)


@pytest.fixture
def code(repo):
    sections = {"reed": {"implementations": [{"file": "src/reed.rs"}]}}
    files = {
        TOML: CONFIG + CODE,
        STORE: store(sections, {"Round 7": {"decision_summary": "Use a steel reed"}}),
        "src/reed.rs": "// Implements §reed; see Round 7.\nfn beat() {}\n",
    }
    return repo.commit(WORKSPACE | files)


@pytest.fixture
def adrs(repo):
    return repo.commit(
        {
            TOML: '[decisions]\npaths = ["adr/"]\n' + CODE,
            "adr/0001-linen.md": "# 1. Use linen\n\n## Status\n\nAccepted\n\n## Decision\n\nLinen.\n",
            "adr/0002-wool.md": "# 2. Use wool\n\nStatus: Accepted\n\nWool.\n",
            "src/yarn.py": "# Linen, per ADR-0001.\nPLY = 2\n# Two plies, per ADR 2 §4.\n",
        }
    )
