"""The ids that generators give to headings, and to what else has a title."""

import pytest

from mnemo.formats.markdown.outline import read_outline
from mnemo.formats.site_page import read_page
from mnemo.formats.slugs import heading_anchors


@pytest.mark.parametrize(
    ("style", "headings", "anchors"),
    [
        ("mintlify", ["Dye", "Dye", "Dye"], ["dye", "dye-2", "dye-3"]),
        ("kramdown", ["Warp -- weft", "1--2", "--ply"], ["warp--weft", "12", "--ply"]),
        ("mdbook", ["धागा", "वस्त्र", "a\u0301 \u2764\ufe0f"], ["धागा", "वसतर", "a-"]),
        ("mkdocs without attr_list", ["Dye {#vat}"], ["dye-vat"]),
    ],
)
def test_the_preferred_anchor(style, headings, anchors):
    assert [names[0] for names in heading_anchors(headings, style)] == anchors


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("mintlify", '<Accordion icon="a" title="Hot vat">'),
        ("mintlify", "<Tab\n  title='Hot vat'>"),
        ("mintlify", '<Step title={"Hot vat"}>'),
        ("mintlify", '<Update label="Hot vat">'),
        ("mintlify", '<View title="Hot vat">'),
        ("mkdocs", "##Hot vat"),
        ("mkdocs tab-ids", '=== ":fire: Hot vat"'),
        ("mkdocs tab-ids", "/// tab | Hot vat"),
        ("mdbook", "Hot vat\n: It steams."),
        ("mdbook", "`Hot` vat\n\n: It steams."),
    ],
)
def test_a_title_gives_an_id_unless_it_is_code(dialect, text):
    assert "hot-vat" in read_page(f"{text}\n".encode(), dialect, read_outline).ids
    assert not read_page(f"```\n{text}\n```\n".encode(), dialect, read_outline).ids


def test_kramdown_names_its_table_of_contents():
    assert read_page(b"* A\n{:toc}\n", "jekyll", read_outline).ids == ["markdown-toc"]
