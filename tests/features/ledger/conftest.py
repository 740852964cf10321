import pytest

from harness import TOML


@pytest.fixture
def notes(repo):
    """Give a function that commits a text as the release notes `NEWS.md`, with any other files."""

    def commit(text, others=None):
        files = {TOML: '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": text}
        return repo.commit(files | (others or {}))

    return commit


@pytest.fixture
def log(repo):
    """Give a function that commits a text as the changelog of `LOG.md`, from its third line on."""

    def commit(text, others=None):
        files = {TOML: "[workspace]\n", "LOG.md": f"## Changelog\n\n{text}"}
        return repo.commit(files | (others or {}))

    return commit
