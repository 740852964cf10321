"""The spellings by which release notes mark a version as unshipped, or as a pre-release."""

import pytest

from harness import CONFIG, TOML


def is_pending(docs, notes):
    """Tell whether the one release in these notes may lose its text unremarked."""
    docs.commit(
        {TOML: CONFIG + '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": notes + "- Gas.\n"}
    )
    docs.write({"NEWS.md": notes})
    return not docs.check().all


@pytest.mark.parametrize(
    "words",
    [
        *("unreleased", "not released", "not yet released", "not released yet", "upcoming"),
        *("in development", "in progress", "to be announced", "release date to be decided"),
        *("to be determined", "TBA", "TBD", "...", "YYYY-MM-DD", "2024-xx-xx", "2024-??-??"),
    ],
)
def test_in_place_of_a_date(docs, words):
    assert is_pending(docs, f"## 1.2.0 ({words})\n\n")


def test_other_marks_of_an_unshipped_version(docs):
    for version in ("1.2.0-dev", "1.2.0.dev3", "1.2.0-SNAPSHOT"):
        assert is_pending(docs, f"## {version}\n\n"), version
    for line in ("Release date: TBA", "Released: TBD", "Bugfix release, unreleased"):
        assert is_pending(docs, f"## 1.2.0\n\n{line}\n\n"), line
    assert not is_pending(docs, "## 1.2.0 (2024-03-01)\n\n")


def test_spellings_of_a_pre_release(docs):
    versions = ["2.0-next", "2.0alpha", "2.0beta", "2.0rc1", "2.0.pre", "2.0.M1", "2.0a1", "2.0b1"]
    notes = "".join(f"## {version}\n\n- Gas.\n\n" for version in versions)
    docs.commit({TOML: CONFIG + '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": notes})
    docs.write({"NEWS.md": "## 2.0\n\n- Gas.\n"})
    docs.check().is_clean()
