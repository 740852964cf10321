"""The tails that a `§` id may have, and the part of a heading that a rename replaces."""

from unittest import mock

import pytest

from mnemo.core.model.refs import Def
from mnemo.features.sections.ids import _without_tails
from mnemo.features.sections.renaming import heading_title_span


@pytest.mark.parametrize(
    ("section_id", "heads"),
    [
        ("5.B-generic", ["5.B", "5"]),
        ("5.1", []),
        ("5.1b", ["5.1"]),
        ("auth.implementations", ["auth"]),
        ("auth-flow", []),
        ("auth의", ["auth"]),
        ("authの", ["auth"]),
        ("café", []),
    ],
)
def test_tails(section_id, heads):
    assert _without_tails(section_id) == heads


@pytest.mark.parametrize(
    "heading",
    [
        "## Set up ##",
        "======\nSet up\n======",
        '## Set up <Badge text="new" />',
        '## <a id="x"></a> Set up',
        '## <span id="x"></span>Set up',
        '## <img src="a.png"> Set up',
        "## Set up <!-- omit from toc -->",
        "## ![icon](a.png) Set up",
        "## Set up {#x}",
        "## Set up {: #x}",
        "## Set up {/* #x */}",
    ],
)
def test_a_title_is_found_among_its_ornaments(heading):
    workspace = mock.Mock()
    workspace.text.return_value = heading.encode()
    start, end = heading_title_span(workspace, "a.md", Def((), "", 0, len(heading)))
    assert heading[start:end] == "Set up"
