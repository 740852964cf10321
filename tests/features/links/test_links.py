"""Links and anchors."""

import os
import unicodedata

import pytest

from harness import CODE, TOML
from mnemo.formats.slugs import heading_anchors

FILES = {
    "docs/dyes.md": "# Dyes\n\n## Madder & woad\n\n<a id='Vat'></a>\n\n<h2>Raw <b>HTML</b></h2>\n",
    "docs/my notes (old).md": "# Notes\n",
    "tools/README.md": "## Hooks\n",
    "src/a.py": "one\ntwo\n",
    "manual.pdf": b"%PDF\0",
}


def faults(repo, text, files=FILES):
    return [each["rule"] for each in repo.write({**files, "README.md": f"{text}\n"}).audit().all]


@pytest.mark.parametrize(
    "link",
    [
        "docs/dyes.md#madder--woad",
        "docs/dyes.md#Madder--Woad",
        "docs/dyes.md#user-content-dyes",
        "docs/dyes.md#Vat",
        "docs/dyes.md#raw-html",
        "/docs/../docs/dyes.md?plain=1#L3",
        "docs/my%20notes%20(old).md",
        "<docs/my notes (old).md>",
        "tools#hooks",
        "docs/",
        ".",
        "src/a.py#L1-L2",
        "manual.pdf#page=2",
        "#top",
        "#",
        "",
        "../../issues/1",
        "mailto:a@example.com",
        "//example.com/a",
        "{{site}}/a",
        "${ROOT}/a",
    ],
)
def test_good_or_skipped(repo, link):
    assert faults(repo, f"[a]({link})") == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("[a](Docs/dyes.md)", "broken-link"),
        ("[a](docs\\dyes.md)", "broken-link"),
        ("[a](docs/dyes)", "broken-link"),
        ("![a](gone.png)", "broken-link"),
        ("[a][b]\n\n[b]: gone.md", "broken-link"),
        ("<img\n src='gone.png'>", "broken-link"),
        ("# [a](gone.md)", "broken-link"),
        ("[a](docs/dyes.md#vat)", "broken-anchor"),
        ("[a](docs#hooks)", "broken-anchor"),
        ("[a](src/a.py#L2-L3)", "broken-anchor"),
        ("<!-- <a id='x'></a> -->\n[a](#x)", "broken-anchor"),
        ("[a][b] and x[i][j], [1][2], [a-z][0-9], [Slow][Feature:X]", "undefined-label"),
    ],
)
def test_broken(repo, text, rule):
    assert faults(repo, text) == [rule]


@pytest.mark.parametrize(
    ("link", "guess"),
    [
        ("docs/Dyes.md", "docs/dyes.md"),
        ("dyes.md", "docs/dyes.md"),
        ("docs/dyes.md#madder-woad", "#madder--woad"),
    ],
)
def test_near_miss(repo, link, guess):
    assert (
        repo.write({**FILES, "README.md": f"[a]({link})"}).audit().only["hint"]
        == f"did you mean `{guess}`?"
    )


@pytest.mark.parametrize(("on_disk", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_normal_forms(repo, on_disk, written):
    name, link = (unicodedata.normalize(form, "é/한글.md") for form in (on_disk, written))
    heading, anchor = (unicodedata.normalize(form, "été") for form in (on_disk, written))
    repo.commit({name: f"# {heading}\n", "README.md": f"[a]({link}#{anchor})"}).audit().is_clean()
    repo.write({name: None}).check().rejects("broken-link README.md:1")


def test_symlinks_resolve_inside_the_tree(repo):
    repo.write(FILES)
    for name, target in {
        "d": "docs",
        "page.md": "d/dyes.md",
        "loop": "loop",
        "out": "../..",
        "dead": "gone",
    }.items():
        os.symlink(target, repo.root / name)
    text = "[a](d/dyes.md#dyes)\n[a](page.md#dyes)\n[a](out/x)\n[a](page.md#no)\n[a](loop/x)\n[a](dead)\n"
    repo.write({"README.md": text}).check().rejects(
        "broken-anchor README.md:4", "broken-link README.md:5", "broken-link README.md:6"
    )


def test_an_emptied_folder_is_gone(repo):
    repo.commit({"README.md": "[a](a/b)", "a/b/c/d.txt": "x"})
    repo.write({"a/b/c/d.txt": None}).check().rejects("broken-link README.md:1")


def test_a_generated_site_has_its_own_routes(repo):
    page = "[a](/blog/post)\n[a](other.html)\n[a](gone.html)\n[a](/gone.png)\n"
    repo.write(
        {
            "site/_config.yml": "url: https://example.com\n",
            "site/other.md": "",
            "site/index.md": page,
        }
    )
    repo.audit().rejects(*(f"broken-link site/index.md:{line}" for line in (1, 3, 4)))


def test_anchor_in_a_comment(repo):
    source = (
        "# docs/dyes.md#dyes, other.md#x, https://example.com/docs/dyes.md#x\n# docs/dyes.md#gone\n"
    )
    repo.write({**FILES, TOML: CODE, "src/a.py": source}).audit().rejects(
        "broken-anchor src/a.py:2"
    )


@pytest.mark.parametrize(
    ("style", "headings", "anchors"),
    [
        (
            "github",
            ["A  b-", "Ⓐ ½ Ⅷ_x", "É!", "É", "é-1"],
            ["a--b-", "ⓐ--ⅷ_x", "é", "é-1", "é-1-1"],
        ),
        ("gitlab", ["A - b", "A - b"], ["a---b a-b", "a---b-1 a-b-1"]),
        (
            "mkdocs",
            ["É - b", "E b", "한", "X {#e-b_2}", "e b"],
            ["e-b", "e-b_1", "_1", "e-b_2", "e-b_3"],
        ),
        ("docusaurus", ["A {#Own}", "A {/* #two */}", "A", "A"], ["Own", "two", "a", "a-1"]),
    ],
)
def test_slug_styles(style, headings, anchors):
    assert [" ".join(each) for each in heading_anchors(headings, style)] == anchors


def test_a_slug_style_applies_to_its_paths(repo):
    page = "## A - b\n\n[x](#a-b)\n[y](#a---b)\n"
    repo.write(
        {
            TOML: '[links]\nslugs = "mkdocs"\npaths = ["docs/"]\n',
            "docs/a.md": page,
            "README.md": page,
        }
    )
    repo.audit().rejects("broken-anchor README.md:3", "broken-anchor docs/a.md:4")
