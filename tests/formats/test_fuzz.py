"""The parsers that we wrote, on text made of their own tokens. FUZZ_EXAMPLES asks for a longer run."""

import contextlib
import json
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.facts import DocOptions, LedgerOptions, SourceOptions, Syntax
from mnemo.core.model.locator import Locator
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import SECTION, WIKILINK
from mnemo.core.model.text import Lines, normalise
from mnemo.features.decisions.scanning import with_id_scanners
from mnemo.features.links.sites import SITE_KINDS
from mnemo.features.mentions.scanning.files import read_mentions
from mnemo.features.store.loading import in_natural_order, load_store, read_store
from mnemo.features.store.page.facts import read_rendering
from mnemo.features.store.page.layout import HEADER
from mnemo.features.store.page.parse import PageError, parse_page
from mnemo.features.store.page.render import render_shown
from mnemo.features.vault.story.attributions import PERSON, Person, attributions
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.formats import INSTRUCTIONS, PROSE
from mnemo.formats.obsidian.wikilinks import Markup
from mnemo.formats.settings import read_settings
from mnemo.prose.claims import read_claims
from mnemo.prose.comments import read_source
from mnemo.prose.document import read_doc, read_frozen_text

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "100")))

PREFIXES = Syntax(sections=True, entry_prefix="Round ", decision_prefix="ADR")
SYNTAX = with_id_scanners(PREFIXES)
OPTIONS = DocOptions(
    syntax=SYNTAX,
    ledger=LedgerOptions(("Changelog",), "Round ", lists=True, releases=True, is_frozen_whole=True),
    outline=True,
    decision=True,
    front_matter=True,
)

MARKUP = [
    *"\n\n   \t*_`[]()<>|\\#-.,:/1é😀\u0301\u00a0\u2028\x0c",
    *("\n\n", "\n- ", "\n  - ", "\n> ", "\n# ", "\n## ", "\n### ", "\n```\n", "\n---\n", "**", "~~"),
    *("&amp;", "&sect;", "&#x1F600;", "<!--", "-->", "<b>", "<del>", "<br>", "![", "](a.md)", "[^n]", "\n[^n]: "),
    *("\n|a|b|\n|-|-|\n|", "\n- [x] ", "$"),
]  # fmt: skip
REFERENCES = ["§", "§§", "§1", "§2.1", "§a-b", "–", " and ", " of ", "a.md ", "RFC 7 ", "ADR-01", "ADRs ", "Round 1"]  # fmt: skip
LEDGER = ["\n## Changelog\n", "\n- Round 1", "\n### Round 2", "\n## [1.2.0]", "\n- 2026-01-02", "\n<!-- mnemo: frozen-list a -->\n"]  # fmt: skip
STATUS = ["\nStatus: ", "\n## Status\n", "Superseded by ", "Accepted", "retired", "ADR-2", "status: ", "\nsuperseded_by: "]  # fmt: skip


def texts(tokens, *openings):
    body = st.lists(st.sampled_from(tokens) | st.sampled_from(MARKUP), max_size=40).map("".join)
    return st.builds(str.__add__, st.sampled_from(["", *openings]), body)


def as_saved(text):
    crlf = text.replace("\n", "\r\n")
    return crlf.encode(), text.encode("utf-8-sig"), crlf.encode("utf-16")


def facts(read, text, options):
    """The facts, once every encoding has given the same and every span is in the text."""
    utf8 = text.encode()
    found = read(utf8, options)
    assert all(read(data, options) == found for data in as_saved(text))
    pending = [found]
    for value in pending:
        if isinstance(value, tuple):
            pending += value
            if hasattr(value, "start"):
                assert 0 <= value.start <= value.end <= len(utf8), value
                utf8[value.start : value.end].decode()
    return found


@fuzz
@given(texts(REFERENCES))
def test_references_in_a_doc(text):
    found = facts(read_doc, text, OPTIONS)
    for reference in found.refs if "&" not in text else ():
        if reference.kind == SECTION and reference.text.isdigit():
            assert text.encode()[: reference.end].endswith(reference.text[-1].encode())


@fuzz
@given(texts([*REFERENCES, "\n// ", "/*", "*/", '"'], "// ", "/* "), st.sampled_from(["", "c"]))
def test_references_in_comments(text, language):
    facts(read_source, text, SourceOptions(language, SYNTAX))


@fuzz
@given(texts(LEDGER, "## Changelog\n"))
def test_ledger_entries(text):
    for entry in facts(read_frozen_text, text, OPTIONS).entries:
        assert len(entry.items) == len(entry.offsets)
        assert all(0 <= offset <= len(text.encode()) for offset in entry.offsets)


@fuzz
@given(texts(STATUS, "---\nstatus: ", "Status: "))
def test_decision_status(text):
    assert facts(read_doc, text, OPTIONS).status is not None
    facts(read_frozen_text, text, OPTIONS)


@pytest.mark.parametrize(
    "text", [" <!----> ", " <b>\n### ", "Status: `\u2028![`", "status: $é\nStatus: Accepted$"]
)
def test_spans_in_indented_html_and_in_code(text):
    facts(read_doc, text, OPTIONS)
    facts(read_frozen_text, text, OPTIONS)


WORDS = st.lists(st.sampled_from([*MARKUP, "a", "a_b", " — ", "§", ", ", "\r", "\0", "\ud800", '"', "{"]), max_size=6).map("".join)  # fmt: skip
LISTS = st.lists(WORDS, max_size=2)
SECTION_FIELDS = {
    "title": WORDS,
    "intent": WORDS,
    "caveats_bullets": LISTS,
    "impact_scope": LISTS,
    "examples": st.lists(st.fixed_dictionaries({"code": WORDS, "language": WORDS}), max_size=2),
    "implementations": st.lists(
        st.fixed_dictionaries({"file": WORDS}, optional={"symbol": WORDS}), max_size=2
    ),
}
ENTRY_FIELDS = {"decision_summary": WORDS, "changes_bullets": LISTS, "impact_refs": LISTS}
STORES = st.fixed_dictionaries(
    {
        table: st.dictionaries(WORDS, st.fixed_dictionaries({}, optional=fields), max_size=2)
        for table, fields in (("sections", SECTION_FIELDS), ("changelog_entries", ENTRY_FIELDS))
    }
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            WORDS | st.sampled_from(["file", "code", *SECTION_FIELDS, *ENTRY_FIELDS]),
            inner,
            max_size=3,
        )
    ),
    max_leaves=8,
)


def written(value, indent=1):
    return (
        json.dumps(value, indent=indent, ensure_ascii=False)
        .encode(errors="backslashreplace")
        .decode()
    )


@fuzz
@given(STORES)
def test_a_page_reads_back_equal(store):
    assert facts(read_rendering, written(store), None).mismatch == ()


@fuzz
@given(texts(["\n## Sections\n", "\n## Changelog\n", "\n### §", " — ", "\n**Example**:", "\n**Caveats**:", "\n**Impact**: §", "\n**Implementations**:", "&#55296;", "&#9999999;"], "\n## Sections\n### §"))  # fmt: skip
def test_an_edited_page(text):
    with contextlib.suppress(PageError):
        render_shown(parse_page(HEADER + text)).encode()


@fuzz
@given(JSON, st.sampled_from(["sections", "changelog_entries"]))
def test_a_store_of_any_shape(record, table):
    data = written({table: {"a": record}}).encode()
    try:
        read_store(data, Syntax(entry_prefix="Round "))
        assert read_rendering(data).mismatch == ()
    except UnreadableError as error:
        assert 0 <= error.offset <= len(data)


@fuzz
@given(STORES, st.sampled_from([None, 1, "\t"]))
def test_the_locator_finds_each_key(store, indent):
    text = written(store, indent)
    assert {normalise(data) for data in as_saved(text)} == {text.encode()}
    locator = Locator(text.encode())
    for table, records in load_store(text.encode()).items():
        for key, record in records.items():
            listed = [
                (name, each)
                for name in ("impact_scope", "impact_refs")
                for each in record.get(name, ())
            ]
            listed += [
                ("implementations", each["file"]) for each in record.get("implementations", ())
            ]
            for rest in [(), *((name,) for name in record), *listed]:
                start, end = locator.span(pointer := (table, key, *rest))
                assert json.loads(text.encode()[start:end]) == pointer[-1]


@fuzz
@given(JSON, st.lists(WORDS | st.just("file"), max_size=4))
def test_the_locator_on_any_json(value, pointer):
    utf8 = written(value).encode()
    start, end = Locator(utf8).span(pointer)
    assert 0 <= start <= end <= len(utf8)


@fuzz
@given(st.lists(st.from_regex(r"(R |R 0|R1.|)[0-9]{0,3}a?", fullmatch=True), max_size=5))
def test_the_short_cut_to_natural_order(keys):
    assert in_natural_order(keys) == sorted(keys, key=lambda key: (natural_order(key), key))


@fuzz
@given(
    st.lists(st.sampled_from(["\n", "a", "é" * 200, "😀" * 150, "a" * 511])).map("".join), st.data()
)
def test_positions(text, data):
    before = text[: data.draw(st.integers(0, len(text)))]
    expected = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    assert Lines(text.encode()).position(len(before.encode())) == expected


NOTE = ["[[", "]]", "![[", "[[a", "#h", "|b", "\\|", "%%", " ^id", "#tag", "\n> [!contradiction] ", 'k: "', '"\n', "password: aB3dE5gH7jK9"]  # fmt: skip


@fuzz
@given(texts(NOTE, "---\nk: "))
def test_notes(text):
    found = facts(read_doc, text, DocOptions(front_matter=True, format="obsidian", secrets=True))
    for link in (each for each in found.refs if each.kind == WIKILINK):
        written = text.encode()[link.start : link.end].decode()
        assert re.fullmatch(r"!?\[\[.+\]\]", written) and link.text and "|" not in link.text
    facts(read_claims, text, True)


@fuzz
@given(texts(NOTE))
def test_an_agent_s_words_stay_in_their_section(text):
    for added in (
        [f"- {prose.escaped_line(text)}"],
        prose.blocks(text),
        [f"[[x|{prose.label(text)}]]"],
    ):
        page = NoteFile.new("n", {}, "## One", *added, "## Two", "[[End]]")
        assert [each.title for each in page.sections()] == ["One", "Two"]
        assert list(Markup(page.text.encode()).wikilinks())[-1].text == "End"


PAGES = [
    *("{#id}", "{: .a}", "\n!!! note\n    ", '\n=== "Tab"\n    ', '\n--8<-- "a.md"', "\n::: a.b", "<!--@include: a.md-->", "\n<<< @/a.js"),
    *("{{< ref \"a\" >}}", "{{#include a.rs:b}}", "{% link a.md %}", "{{", "}}", "\nimport A from './a.md'\n", "<A href=\"/a\" />", "{/*", "*/}"),
    *("\n(a)=\n", "{ref}`a`", "\n```{toctree}\na\n", "\n:::{note}\n", "\n.. _a:", "\n.. include:: a", ":doc:`a`", "`a`_", "\n====\n", "::\n\n  "),
    *("\n== ", "<<a", ">>", "xref:a", "[]", "\ninclude::a[]\n", "\nifdef::a[", "\nendif::[]\n", "\n----\n", "\n:a: ", " \\\n", "{a}", "[[a]]", "\n|===\n", "\n+\n"),
]  # fmt: skip


@fuzz
@given(
    texts(PAGES),
    st.sampled_from(["markdown", "mdx", "myst", "rst", "asciidoc"]),
    st.sampled_from(["", *SITE_KINDS]),
)
def test_the_pages_of_any_site(text, form, dialect):
    facts(read_doc, text, OPTIONS._replace(format=form, dialect=dialect))


@fuzz
@given(texts(["a", '"a"', "'b'", ": ", " = ", "{", "}", ", ", "export default ", "f(", "...a", "${a}", "&a ", "*a", "!ENV "]), st.sampled_from(["a.js", "a.ts", "a.json", "a.yml", "a.toml", "conf.py", "_redirects"]))  # fmt: skip
def test_a_generators_settings(text, name):
    found = read_settings(text.encode(), name)
    assert all(read_settings(data, name) == found for data in as_saved(text))


@fuzz
@given(texts(["src/a.py", "a.py:3", "npm run a", "make a", "a_b()", "\n```sh\n", "\n# ", " was moved ", "@a.md", "REQ-1", "https://a.b/c"]), st.sampled_from([PROSE, INSTRUCTIONS, "rst", "asciidoc", "python"]))  # fmt: skip
def test_mentions_and_series(text, language):
    facts(read_mentions, text, language)
    facts(
        read_doc,
        text,
        OPTIONS._replace(
            defines=("REQ",), syntax=with_id_scanners(PREFIXES._replace(series=("REQ",)))
        ),
    )


@fuzz
@given(texts(["\n```dataview\n", "FROM ", '"a"', "[[a]]", "link('a')", "k: ", "\nk: a", "\n? ", "&a ", '"\\ud83d"', "\n---\n", '"[a](b.md)"'], "---\nk: "))  # fmt: skip
def test_queries_and_properties(text):
    facts(read_doc, text, DocOptions(front_matter=True, format="obsidian", note_fields=("k",)))


@fuzz
@given(texts([PERSON, "'s ", " her ", " blue ", "eyes", " were ", " had ", "-eyed", " the ", " of ", '"', "eyes:: ", " and "]))  # fmt: skip
def test_attributions(text):
    people = {each.start(): Person("a.md") for each in re.finditer(f"{PERSON}+", text)}
    for said in attributions(text, "eyes", people, Person("a.md")):
        assert said.words.strip() and text.startswith(said.words, said.start)
