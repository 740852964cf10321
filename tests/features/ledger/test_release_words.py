"""The spellings by which release notes mark a version as unshipped, or as a pre-release."""

from types import SimpleNamespace

import pytest

from harness import CONFIG, TOML
from mnemo.core.index.frozen import Located
from mnemo.core.model.facts import DocOptions, LedgerOptions
from mnemo.features.ledger.releases import pending_in
from mnemo.prose.document import read_frozen_text


def is_pending(notes):
    text = notes.encode()
    (release,) = read_frozen_text(text, DocOptions(ledger=LedgerOptions(releases=True))).entries
    workspace = SimpleNamespace(text=lambda path: text)
    return pending_in(workspace)(Located("CHANGELOG.md", release))


@pytest.mark.parametrize(
    "words",
    [
        *("unreleased", "not released", "not yet released", "not released yet", "upcoming"),
        *("in development", "in progress", "to be announced", "release date to be decided"),
        *("to be determined", "TBA", "TBD", "...", "YYYY-MM-DD", "2024-xx-xx", "2024-??-??"),
    ],
)
def test_in_place_of_a_date(words):
    assert is_pending(f"## 1.2.0 ({words})\n\n- Gas.\n")


def test_other_marks_of_an_unshipped_version():
    for version in ("1.2.0-dev", "1.2.0.dev3", "1.2.0-SNAPSHOT"):
        assert is_pending(f"## {version}\n\n- Gas.\n"), version
    for line in ("Release date: TBA", "Released: TBD", "Bugfix release, unreleased"):
        assert is_pending(f"## 1.2.0\n\n{line}\n"), line
    assert not is_pending("## 1.2.0 (2024-03-01)\n\n- Gas.\n")


def test_spellings_of_a_pre_release(docs):
    versions = ["2.0-next", "2.0alpha", "2.0beta", "2.0rc1", "2.0.pre", "2.0.M1", "2.0a1", "2.0b1"]
    notes = "".join(f"## {version}\n\n- Gas.\n\n" for version in versions)
    docs.commit({TOML: CONFIG + '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": notes})
    docs.write({"NEWS.md": "## 2.0\n\n- Gas.\n"})
    docs.check().is_clean()
