"""Editing JSON in place."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo.rewriting.json_editing import with_data, without_comments

WORDS = st.sampled_from(["a", "b", "é", "//", "/* x */", '",]'])
VALUES = st.recursive(
    st.none() | st.integers(2, 4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
SETTINGS = st.dictionaries(WORDS, VALUES, max_size=3)


@given(SETTINGS, SETTINGS, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_any_data_reads_back(old, new, indent, has_comments):
    text = json.dumps(old, indent=indent) + "\n"
    if has_comments:
        text = text.replace("\n", " // Note, [a].\n")
    assert json.loads(without_comments(with_data(text, new))) == new


@pytest.mark.parametrize(
    "text",
    [
        '{\n    "files": ["a", "b"], // Ours.\n    "n": 1.50\n}\n',
        '// Top.\n{\n\t"a": 1 // Last.\n\t/* Below. */\n}\n',
        '{\n  "a": 1,\n}\n',
        '{"a": 1}',
        "{}\n",
        "{\n  // Only this.\n}\n",
    ],
)
def test_adding_and_removing_gives_the_text_back(text):
    old = json.loads(without_comments(text))
    added = with_data(text, old | {"hooks": {"stop": [{"command": "x"}]}})
    assert re.findall(r"/[/*].*", added) == re.findall(r"/[/*].*", text)
    assert with_data(added, old) == text


def test_of_two_equal_keys_the_last_is_edited():
    assert with_data('{"a": [2], "a": [3]}', {"a": [3, 4]}) == '{"a": [2], "a": [3, 4]}'
