"""Which edits of a section's words `spec-changed` takes for the repair of a typo."""

import pytest

from mnemo.features.citations.spec_rules import _is_typo, _requirement_words


@pytest.mark.parametrize(
    ("old", "new"),
    [("teh", "the"), ("recieve", "receive"), ("adress", "address"), ("a", "an"), ("", "the")],
)
def test_typos(old, new):
    assert _is_typo(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("authorised", "unauthorised"),
        ("compatible", "incompatible"),
        ("serialised", "deserialised"),
        ("synchronous", "asynchronous"),
        ("deterministic", "nondeterministic"),
        ("connected", "disconnected"),
        ("should", "shouldnt"),
        ("should", "shouldnot"),
        ("1200", "2100"),
    ],
)
def test_opposites_and_numbers_are_no_typos(old, new):
    assert not _is_typo(old, new)
    assert not _is_typo(new, old)


def test_bookkeeping_is_no_requirement():
    text = (
        "Status: active\n\n1. [x] Hold ≤ 40% <!-- ask --> of [it](a.md), §2.1, src/a.py\n\n"
        "Implementations\n\n- loom\n"
    )
    assert _requirement_words(text.encode()) == ["hold", "≤", "40", "%", "of", "it"]
