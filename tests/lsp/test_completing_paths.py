"""Completing the path and the anchor of a link."""

import pytest
from lsprotocol import types
from pygls.workspace import PositionCodec

from editor import editing, with_edits
from harness import CODE, TOML
from mnemo.lsp.completion import completions
from mnemo.lsp.places import PositionConverter
from mnemo.lsp.session import Session

PLAIN = {
    TOML: CODE,
    ".gitignore": "built/\n",
    "docs/built/out.md": "",
    "docs/guide.md": '# Guide\n\n## Start\n\n<a id="old name"></a>\n',
    "docs/my notes (1).md": "# Notes\n",
    "docs/art/logo.png": "",
    "docs/art/README.md": "# Art\n",
}
IN_DOCS = ["art/", "guide.md", "my%20notes%20%281%29.md"]
GUIDE_ANCHORS = ["guide", "start", "old%20name"]
SPHINX = {
    TOML: "",
    "docs/conf.py": 'project = "Loom"\nextensions = ["myst_parser"]\nexclude_patterns = ["draft.rst"]\n',
    "docs/index.rst": "Loom\n====\n",
    "docs/draft.rst": "Draft\n=====\n",
    "docs/use/first steps.rst": "Steps\n=====\n",
    "docs/art/logo.png": "",
}
ASCIIDOC = {
    TOML: "",
    "docs/guide.adoc": "= Guide\n\n== Wet clay\n\n[[kiln]]\nText.\n",
    "docs/my notes.adoc": "= Notes\n",
    "docs/art/logo.png": "",
}
ANTORA = {
    TOML: "",
    "antora.yml": "name: loom\nversion: ~\n",
    "modules/ROOT/pages/index.adoc": "= Loom\n",
    "modules/ROOT/images/logo.png": "",
}
MKDOCS = {TOML: "", "mkdocs.yml": "site_name: Loom\n", "README.md": "", "docs/index.md": "# Loom\n"}
HUGO = {
    TOML: "",
    "hugo.toml": 'baseURL = "https://example.com/"\n',
    "content/docs/guide.md": "---\ntitle: Guide\n---\n",
    "static/logo.png": "",
}


def offered(repo, path, typed):
    """The labels offered at the end of an unsaved text, less the file itself."""
    session = Session(str(repo.root))
    with session.gate:
        session.set_text(path, typed.encode())
        converter = PositionConverter(session, PositionCodec(), {})
        items = completions(converter, path, len(typed.encode()))
    return [item.label for item in items if not item.label.startswith("new")]


@pytest.mark.parametrize(
    ("path", "typed", "labels"),
    [
        ("new.md", "[a](docs/gu", IN_DOCS),
        ("new.md", "[a](docs/ADR-", IN_DOCS),
        ("new.mdx", "![a](./docs/art/", ["README.md", "logo.png"]),
        ("new.qmd", "[a](x.md) and [b](docs/", IN_DOCS),
        ("docs/new.md", "[a](", IN_DOCS),
        ("docs/new.md", "[a](../", [".gitignore", "docs/", TOML]),
        ("docs/art/new.md", "[a](/docs/", IN_DOCS),
        ("docs/new.md", "> [label]: g", IN_DOCS),
        ("docs/new.md", '<img src="', IN_DOCS),
        ("docs/new.md", "[a](<my n", ["art/", "guide.md", "my notes %281%29.md"]),
        ("docs/new.md", "[a](guide.md#", GUIDE_ANCHORS),
        ("docs/new.md", "[a]: <guide.md#s", GUIDE_ANCHORS),
        ("docs/new.md", "[a](my%20notes%20%281%29.md#", ["notes"]),
        ("docs/new.md", "[a](art/#", ["art"]),
        ("docs/new.md", "# Top\n\n[a](#", ["top"]),
        ("src/new.py", "# See ../docs/guide.md#", GUIDE_ANCHORS),
        ("src/new.py", "rows[0](", []),
        ("docs/new.md", "[a](../../", []),
        ("docs/new.md", "[a](built/", []),
        ("docs/new.md", "[a](gone.md#", []),
        ("docs/new.md", "[a](art/logo.png#", []),
        ("docs/new.md", "[a](https://example.com/", []),
        ("docs/new.md", "[a](//docs/", []),
        ("docs/new.md", "[a](guide.md) ", []),
        ("docs/new.md", "[^note]: ", []),
        ("docs/new.rst", "See `it <", IN_DOCS),
        ("docs/new.rst", ".. _it: guide.md#", GUIDE_ANCHORS),
        ("docs/new.rst", ".. image:: art/", ["README.md", "logo.png"]),
        ("docs/new.rst", ":class:`it <", []),
        ("docs/new.rst", "[a](", []),
    ],
)
def test_outside_a_site(repo, path, typed, labels):
    assert offered(repo.commit(PLAIN), path, typed) == labels


@pytest.mark.parametrize(
    ("files", "path", "typed", "labels"),
    [
        (SPHINX, "docs/new.rst", ":doc:`", ["index", "use/"]),
        (SPHINX, "docs/art/new.rst", ":doc:`it </use/", ["first steps"]),
        (SPHINX, "docs/new.rst", ":doc:`index#", []),
        (SPHINX, "docs/new.rst", ":download:`art/", ["logo.png"]),
        (SPHINX, "docs/new.md", "{doc}`use/", ["first steps"]),
        (SPHINX, "docs/new.md", "```{figure} /art/", ["logo.png"]),
        (ASCIIDOC, "docs/new.adoc", "xref:", ["art/", "guide.adoc", "my notes.adoc"]),
        (ASCIIDOC, "docs/new.adoc", "link:", ["art/", "guide.adoc", "my%20notes.adoc"]),
        (ASCIIDOC, "docs/new.adoc", "xref:guide.adoc#", ["_guide", "_wet_clay", "kiln"]),
        (ASCIIDOC, "docs/new.adoc", "== Top\n\n<<", ["_top"]),
        (ASCIIDOC, "docs/new.adoc", "include::art/", ["logo.png"]),
        (ASCIIDOC, "docs/new.adoc", ":imagesdir: art\n\nimage::a.png[]\n\nimage::", ["logo.png"]),
        (ANTORA, "modules/ROOT/pages/use/new.adoc", "xref:", ["index.adoc", "use/"]),
        (ANTORA, "modules/ROOT/pages/new.adoc", "image::", ["logo.png"]),
        (MKDOCS, "docs/new.md", "[a](", ["index.md"]),
        (MKDOCS, "docs/new.md", "[a](../", []),
        (HUGO, "content/docs/new.md", "[a](/", ["docs/", "logo.png"]),
        (HUGO, "content/docs/new.md", "[a](/docs/", ["guide"]),
    ],
)
def test_by_the_rules_of_a_format_or_a_site(repo, files, path, typed, labels):
    assert offered(repo.commit(files), path, typed) == labels


@pytest.mark.asyncio
async def test_each_choice_makes_a_link_that_passes(repo):
    names = ["a b.md", "50%.md", "c#.md", "é&amp;.md", "{x}.md", "(1.md", "[2].md", "d e/f.md"]
    repo.commit({TOML: "", "a.md": ""} | {f"my docs/{name}": "# Title\n" for name in names})
    async with editing(repo) as editor:
        typed = "🧵 [a](my%20docs/a"
        items = await editor.complete("a.md", typed)
        kinds = [item.kind for item in items]
        assert (len(items), kinds.count(types.CompletionItemKind.Folder)) == (len(names), 1)
        assert {item.detail for item in items} == {"Title", ""}
        links = [with_edits(typed, [item.text_edit]) + ")\n" for item in items]
    repo.write({"a.md": "".join(links)}).check().is_clean()
    for name in names:
        assert (
            "a.md"
            in repo.ok("query", f"my docs/{name.partition('/')[0]}").out.partition("Cited by")[2]
        )
