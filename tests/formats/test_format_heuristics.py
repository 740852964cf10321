"""The word lists and special cases of the format readers, each case spelled out."""

import pytest

from mnemo.core.model.facts import SourceOptions, Syntax
from mnemo.features.decisions.scanning import with_id_scanners
from mnemo.features.mentions.manifest_files import manifest_kind
from mnemo.features.mentions.scanning.manifests import read_scripts
from mnemo.formats import doc_format, mdx, rst
from mnemo.formats.markdown.blocks import read_blocks
from mnemo.formats.markdown.frontmatter import page_fields, parse_front_matter
from mnemo.formats.markdown.outline import is_local, read_outline
from mnemo.formats.obsidian.note import read_note
from mnemo.formats.obsidian.queries import refs_in_query
from mnemo.formats.settings import read_settings
from mnemo.formats.site_page import read_page
from mnemo.formats.source import languages
from mnemo.prose.comments import read_source


def targets(refs):
    return [ref.text for ref in refs]


def test_suffixes_of_markdown():
    for path in ("a.md", "a.MD", "a.markdown", "a.mdown", "a.mkd"):
        assert doc_format(path) == "markdown", path


def test_only_unknown_mdx_components_may_add_anchors():
    known = (
        "div Admonition Aside Badge Callout Card CardGrid CardGroup Check Code CodeBlock CodeGroup "
        "Columns Details DocCardList FileTree Frame Icon Image Info Link LinkButton LinkCard Note "
        "Steps TabItem Tabs Tip Tooltip Warning"
    )
    for name in known.split():
        assert mdx.read_outline(f"<{name} />\n".encode()).generated == [], name
    assert mdx.read_outline(b"<ApiTable />\n").generated == [""]


def directive(name):
    return rst.read_outline(f".. {name}::\n\n   See :doc:`guide`.\n".encode())


def test_directives_of_prose_that_add_no_anchors():
    names = (
        "admonition attention caution danger error hint important note seealso tip todo warning "
        "versionadded deprecated contents container only rubric sidebar topic tab-item list-table "
        "replace currentmodule eval-rst rst-class epigraph"
    )
    for name in names.split():
        outline = directive(name)
        assert (targets(outline.links), outline.generated) == (["guide"], []), name
    assert directive("autoclass").generated == [""]


def test_directives_whose_content_is_not_prose():
    names = (
        "code code-block sourcecode doctest testcode testoutput testsetup testcleanup ipython math "
        "raw plot graph digraph graphviz mermaid uml autosummary productionlist prompt "
        "jupyter-execute api-example highlight index meta tikz"
    )
    for name in names.split():
        outline = directive(name)
        assert (outline.links, outline.generated) == ([], []), name


def test_directives_and_roles_that_name_a_target():
    for name in ("include", "mdinclude", "literalinclude", "image", "figure"):
        assert targets(rst.read_outline(f".. {name}:: a.txt\n".encode()).links) == ["a.txt"], name
    for name in ("doc", "download", "ref", "numref", "std:ref"):
        assert targets(rst.read_outline(f"See :{name}:`a`.\n".encode()).links) == ["a"], name
    assert rst.read_outline(b"See :ref:`!a` and :class:`b`.\n").links == []


def test_html_that_hides_the_blocks_inside_it():
    openings = (
        "<del>",
        "<s>",
        "<strike>",
        "<template>",
        "<noscript>",
        "<div hidden>",
        '<div style="display: none">',
        '<div style="visibility: hidden">',
        '<div style="text-decoration: line-through">',
    )
    for opening in openings:
        assert read_blocks(f"{opening}\n\nText\n".encode())[-1].hidden, opening
    assert not read_blocks(b"<div>\n\nText\n")[-1].hidden
    assert not read_blocks(b"A stray <template> in prose.\n\nText\n")[-1].hidden


def test_html_tags_that_mark_code():
    for name in ("code", "pre", "kbd", "samp", "tt"):
        text = f"a <{name}>[[b]]</{name}>\n".encode()
        assert "b" not in read_blocks(text)[0].prose, name
        assert read_note(text).links == [], name


def test_only_known_html_tags_are_dropped_from_prose():
    names = (
        "a abbr b details div em i ins mark p small span strong sub summary sup u "
        "hr img input source wbr"
    )
    for name in names.split():
        assert read_blocks(f"x<{name}>y\n".encode())[0].text == "xy", name
    assert read_blocks(b"Vec<String>\n")[0].text == "Vec<String>"


def test_html_attributes_that_link():
    page = b'<video src="a.mp4" poster="b.png"><a href="c.md"><img srcset="d.png, e.png 2x">\n'
    assert targets(read_outline(page).links) == ["a.mp4", "b.png", "c.md", "d.png", "e.png"]


def test_placeholders_are_not_local_links():
    for address in ("{a}", "{{ a", "{% a", "<a>", "$URL", "$(a)", "%(a)s", "a/%s", "...", "…"):
        assert not is_local(address), address
    assert is_local("a%20b.md")


def test_brackets_that_only_look_like_labelled_links():
    for text in ("m[i][j]", "[1][2]", "[a-z][0-9]", "[a][^b]", "[Slow][Feature:Swap]", "[a][*]"):
        assert read_outline(f"See {text}.\n".encode()).undefined_labels == [], text
    assert targets(read_outline(b"See [a][b].\n").undefined_labels) == ["b"]


def test_spellings_of_null_in_front_matter():
    for null in ("", "~", "null", "Null", "NULL"):
        assert parse_front_matter(f"---\nkey: {null}\n---\n".encode()).field("key").shape == "null"


def test_fields_that_set_an_address_are_read_as_yaml():
    for key in ("id", "slug", "url", "permalink", "aliases", "redirect_from", "categories"):
        assert page_fields(f'---\n{key}: "a"\n---\n'.encode()).values(key) == ("a",), key


def test_hugo_shortcodes_that_add_no_anchors():
    for name in ("ref", "relref", "figure", "highlight", "youtube", "/custom"):
        assert read_page(b"{{< %s >}}\n" % name.encode(), "hugo", read_outline).generated == []
    assert read_page(b"{{< custom >}}\n", "hugo", read_outline).generated == [""]


@pytest.mark.parametrize("person", ["User", "Human", "You said"])
def test_speakers_of_a_pasted_chat(person):
    for assistant in ("Assistant", "AI", "Claude", "ChatGPT said", "Codex"):
        exchange = f"{person}: why?\n\n{assistant}: because.\n\n".encode()
        assert read_note(exchange * 3).note.is_transcript, assistant
        assert not read_note(exchange * 2).note.is_transcript, assistant


def test_ways_in_which_a_query_names_a_note():
    calls = ("inFolder", "hasLink", "link", "file", "dv.page", "dv.pages", "dv.view")
    queries = [f'{call}("A")' for call in calls]
    queries += ['file.folder == "A"', 'file.path.startsWith("A")', 'file.name != "A"']
    for clause in ("WHERE", "SORT", "GROUP BY", "FLATTEN", "LIMIT"):
        queries.append(f'LIST FROM "A" {clause} "B"')
    for query in queries:
        assert targets(refs_in_query(query.encode(), 0, len(query))) == ["A"], query


def test_calls_in_settings_that_stand_for_a_path():
    for call in ("require.resolve", "path.resolve", "path.join", "resolve", "join"):
        program = f'export default {{ dir: {call}(here, "docs") }}'.encode()
        (setting,) = read_settings(program, "config.js").settings
        assert (setting.keys, setting.value, setting.is_literal) == (("dir",), "docs", True), call


def test_wrappers_in_settings_keep_a_value_literal():
    for value in ('("a")', '"a" as string', '"a" satisfies string', '"a"!', 'await "a"'):
        program = f"export default {{ base: {value} }}".encode()
        (setting,) = read_settings(program, "config.ts").settings
        assert (setting.keys, setting.value, setting.is_literal) == (("base",), "a", True), value


def test_programs_of_a_python_project():
    for table in ("project.scripts", "project.gui-scripts", "tool.poetry.scripts"):
        manifest = f'[{table}]\napp = "app:main"\n'.encode()
        assert read_scripts(manifest, manifest_kind("pyproject.toml")).programs == ("app",), table


def test_interpreters_of_scripts():
    for shell in ("sh", "bash", "zsh", "dash"):
        assert languages.language_of_script(f"#!/bin/{shell}\n".encode()) == "bash"
    for name in ("python", "ruby", "perl", "lua", "php"):
        assert languages.language_of_script(f"#!/usr/bin/env -S {name}\n".encode()) == name
    assert languages.language_of_script(b"#!/usr/bin/env node\n") == "javascript"


def test_every_built_in_grammar_loads():
    names = (
        "bash c c_sharp cpp go java javascript kotlin lua php python rst ruby rust scala swift "
        "toml tsx typescript yaml"
    )
    for name in names.split():
        assert languages.parse(name, b"\n") is not None, name


@pytest.mark.parametrize(
    ("language", "documented", "plain"),
    [
        ("rust", '#[doc = "See ADR-1 first."]\nfn f() {}', '#[path = "See ADR-1 first."]\nmod a;'),
        ("python", 'x = 1\n"See ADR-1 first."', 'f()\n"See ADR-1 first."'),
        ("python", 'r"See ADR-1 first."', 'f"See ADR-1 first."'),
        ("elixir", '@doc "See ADR-1 first."', '@name "See ADR-1 first."'),
        ("elixir", '@moduledoc "See ADR-1 first."', '@name "See ADR-1 first."'),
        ("elixir", '@typedoc "See ADR-1 first."', '@name "See ADR-1 first."'),
        ("julia", '"See ADR-1 first."\nf() = 1', 'f("See ADR-1 first.")'),
    ],
)
def test_strings_that_document_code(language, documented, plain):
    if languages.parse(language, b"\n") is None:
        pytest.skip("the `languages` extra is not installed")
    options = SourceOptions(language, with_id_scanners(Syntax(decision_prefix="ADR")))
    assert len(read_source(f"{documented}\n".encode(), options).refs) == 1
    assert read_source(f"{plain}\n".encode(), options).refs == ()
