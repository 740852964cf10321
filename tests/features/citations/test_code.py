"""Citations in comments, and bindings."""

import json
from importlib.util import find_spec

import pytest

from harness import CODE, CONFIG, SPEC, STORE, TOML, store
from mnemo.core.model.facts import SourceOptions, Syntax
from mnemo.features.decisions.scanning import with_id_scanners
from mnemo.formats.source import languages
from mnemo.formats.source.symbols import read_symbols
from mnemo.prose.comments import read_source


def cited(name, text, **options):
    syntax = with_id_scanners(Syntax(True, "Round ", "ADR"))
    settings = SourceOptions(languages.language_of(name), syntax, **options)
    return [each.text for each in read_source(text.encode(), settings).refs]


# In each, Round 1 is in a comment or docstring and Round 2 is not.
BUILT_IN = {
    "a.py": 'def f():\n    # note\n    """Round 1"""\n    return f"""\n# Round 2\n"""\n',
    "b.py": 'X = "Round 2"\n"""Round 1"""\nif X:\n    "Round 2"\n',
    "a.rs": 'const S: &str = r#"// Round 2"#; fn f<\'a>() {} /* a /* b */ Round 1 */',
    "b.rs": '#[doc = "Round 1"]\n#[path = "Round 2"]\nmod a;',
    "a.c": '#define A "// Round 2" // Round 1\nint a;',
    "a.h": 'auto s = R"x(\n// Round 2\n)x"; // Round 1',
    "a.cs": 'class A { string s = @"\n// Round 2"; /// <summary>Round 1</summary>\n}',
    "a.go": "package a\nvar s = `// Round 2` // Round 1",
    "A.java": 'class A { String s = """\n// Round 2\n"""; /** Round 1 */ }',
    "a.kt": 'val s = """// Round 2""" // Round 1',
    "a.swift": 'let s = #"// Round 2"# /* Round 1 */',
    "a.scala": 'object A { val s = """// Round 2""" } // Round 1',
    "a.js": "const r = /\\/\\/ Round 2/; const s = `${1 /* Round 1 */}// Round 2`;",
    "a.ts": "let a = <string>'// Round 2'; // Round 1",
    "a.tsx": "let a = <p>// Round 2 {/* Round 1 */}</p>;",
    "a.json": '{"a": "Round 2"} // Round 1',
    "a.rb": "s = <<~T\n  # Round 2\nT\n=begin\nRound 1\n=end\n",
    "a.php": "Round 2 <?php $s = '# Round 2'; # Round 1",
    "a.lua": "s = [[-- Round 2]] --[[ Round 1 ]]",
    "a.sh": "echo $# '# Round 2' # Round 1",
    "a.toml": 'a = "# Round 2" # Round 1',
    "a.yml": "a: |\n  # Round 2\nb: 1 # Round 1\n",
    "tool": "#!/usr/bin/env python3\nx = 'Round 2'  # Round 1\n",
    "broken.py": "def f(:\n    x = 'Round 2' )) # Round 1\n",
    "broken.rs": 'fn f( { let = "Round 2"; }}} // Round 1\n',
    "broken.ts": "class { ) 'Round 2' \n// Round 1\n",
}
EXTRA = {
    "a.sql": "SELECT 'Round 2'; -- Round 1\n",
    "a.tf": 'a = "Round 2" # Round 1\n',
    "a.hs": 'a = "Round 2" -- Round 1\n',
    "a.ex": 'defmodule A do\n  @doc """\n  Round 1\n  """\n  def a, do: "Round 2"\nend\n',
    "a.pl": 'my $a = "Round 2"; # Round 1\n',
    "a.R": 'a <- "Round 2" # Round 1\n',
    "Makefile": "A = Round 2\n# Round 1\n",
    "Dockerfile": 'LABEL a="Round 2"\n# Round 1\n',
    "a.css": 'a { content: "Round 2" } /* Round 1 */',
    "a.html": "<p>Round 2</p><!-- Round 1 -->",
    "a.erl": 'a() -> "Round 2". % Round 1\n',
    "a.ml": 'let a = "Round 2" (* Round 1 *)',
    "a.jl": '"Round 1"\nf() = "Round 2"\n',
    "a.el": '(setq a "Round 2") ; Round 1\n',
    "a.m": 'NSString *a = @"Round 2"; // Round 1\n',
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_language(name):
    assert cited(name, BUILT_IN[name]) == ["Round 1"]


@pytest.mark.skipif(not find_spec("tree_sitter_languages"), reason="no wheel for this Python")
@pytest.mark.parametrize("name", EXTRA)
def test_extra_language(name):
    assert cited(name, EXTRA[name]) == ["Round 1"]


def test_without_the_extra_the_file_is_plain_text_and_says_so(code, monkeypatch):
    monkeypatch.setattr(languages, "_grammar", lambda _: None)
    report = code.write({"src/a.sql": "SELECT 'Round 99';"}).report(
        "validate-workspace", "--no-cache"
    )
    assert "[languages]" in "".join(report.rejects("citation-missing src/a.sql:1").notices)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("// see Round\n// 125c1, RFC 793\n// §3.1; see §\n// 4.", ["4", "Round 125c1"]),
        ("/* Round\n * 3 */", ["Round 3"]),
        ("// Round\nlet a = 1;\n// 3", []),
        ("// `Round 3` and `wrapped\n// §4` but Round 5", ["Round 5"]),
        ("// a stray ` here\n// Round 3 `x`", ["Round 3"]),
        ("/// ```\n/// // Round 3\n///\n/// ```", []),
        ("// AllRound 3, Round 3_x, https://example.com/ADR-7", []),
        ("// §auth.implementations, §N, §a_b.", ["auth.implementations", "a_b"]),
        (
            "// ADR-0007, ADR 7a, ADRs 11 and 12, ADR 0040/0082, ADR 7, 3 times",
            ["7", "7a", "11", "12", "40", "82", "7"],
        ),
        ('// ADR 2026-05-01, ADR-NNNN, "ADR-1303", ADR-7.md', []),
    ],
)
def test_citation_forms(text, ids):
    assert cited("a.rs", text) == ids


def test_whole_text():
    assert (
        cited("a.xyz", "see Round 3")
        == cited("a.py", "a = 'Round 3'", comment_only=False)
        == ["Round 3"]
    )


def test_entries_are_checked_once_one_exists(repo):
    repo.commit({TOML: CODE, "src/a.py": "# Round 2 decimals, §4\n"}).audit().is_clean()
    assert (
        repo.write({"LOG.md": "# Changelog\n- Round 1\n"}).check().is_clean().summary["inherited"]
        == 1
    )
    repo.append("src/a.py", "# Round 3\n").check().rejects("citation-missing src/a.py:2")


def test_an_explicit_prefix_turns_entries_on(repo):
    repo.write({TOML: '[schema]\nentry_id_prefix = "DEC-"\n' + CODE, "src/a.py": "# DEC-4\n"})
    repo.audit().rejects("citation-missing src/a.py:1")


def test_a_titled_store_key_is_cited_by_its_number(code):
    code.edit(STORE, '"Round 7": {', '"Round 513 — a title": {}, "Round 7": {')
    code.write({"src/a.py": "# Round 513, Round 1, §2.1\n"}).check().is_clean()


def test_waiver_in_a_comment_but_not_in_a_string(code):
    code.write(
        {
            "src/a.py": "# mnemo: ignore citation-missing\n# Round 98\ns = 'mnemo: ignore citation-missing'  # Round 99\n"
        }
    )
    code.check().rejects("citation-missing src/a.py:3")


def test_a_successor_beside_its_predecessor_needs_no_binding(code):
    sections = {
        "reed": {"decision_status": "superseded", "superseded_by": "comb"},
        "comb": {"implementations": [{"file": "lib/comb.py"}]},
    }
    code.write(
        {
            STORE: store(sections, {"Round 7": {"decision_summary": "Use a steel reed"}}),
            "lib/comb.py": "# §comb\n",
        }
    )
    code.edit(TOML, '"src/"', '"src/", "lib/"')
    assert "§comb" in code.check().rejects("citation-superseded src/reed.rs:1").only["message"]
    code.edit("src/reed.rs", "\nfn", "\n// Now §comb.\nfn").check().is_clean()
    code.append("src/reed.rs", "// §comb\n").check().rejects("citation-unbound src/reed.rs:4")


def test_an_unbacked_binding_sits_where_it_is_declared(code):
    code.write({"src/reed.rs": "fn beat() {}\n"}).check().rejects(
        f"implementation-unbacked {STORE}:6"
    )


def test_version_5_calls_them_bindings(code):
    code.edit(STORE, "implementations", "bindings").edit(
        STORE, 'version": 1', 'version": 5'
    ).check().is_clean()


def test_markdown_bindings(docs):
    bindings = "\n**Implementations**:\n\n* `src/a b.py:Wash.run` — the cycle\n* [src/b.rs](src/b.rs)\n\nText.\n\n- other\n"
    files = {
        "src/a b.py": "class Wash:\n    def run(self): ...  # §3\n",
        "src/b.rs": "// §3, and §1 has no list\n",
    }
    docs.commit({TOML: CONFIG + CODE, "SPEC.md": SPEC + bindings, **files}).audit().is_clean()
    docs.edit("src/a b.py", "Wash", "Rinse").check().rejects("symbol-missing SPEC.md:21")


@pytest.mark.parametrize(
    ("name", "text", "defined", "absent"),
    [
        (
            "a.py",
            "from x import c\nK = 1\nclass A:\n  @d\n  def b(self, p): c()",
            "A.b A::b b K pkg.A.b",
            "c p B.b",
        ),
        (
            "a.rs",
            "use x::c; struct A; impl<T> Tr for A<T> { fn b() { c() } } const K: u8 = 1;",
            "A::b K crate::m::A::b",
            "c A::c",
        ),
        (
            "a.go",
            "package p\ntype A struct{}\nfunc (a *A) B() { c() }\nfunc F() {}",
            "A.B (*A).B F",
            "c A.F",
        ),
        (
            "a.cpp",
            "namespace n { class A { void d(); }; int *A::b(int p) { c(); } }\n#define K 1\n",
            "n::A::b A::d K",
            "c p",
        ),
        ("a.c", "typedef struct { int f; } A; static int b(void) { return c(); }", "A b", "c"),
        (
            "a.ts",
            "export class A { b() { c() } }\nexport const f = () => 1; interface I { m(): void }",
            "A.b f I.m",
            "c",
        ),
        ("a.js", "A.prototype.b = function () { c() }; const o = { m() {} }", "A.b o.m", "c"),
        ("A.java", "class A { int f; void b() { c(); } }", "A#b A.f", "c"),
        ("a.cs", "namespace N { class A { void B() { C(); } } }", "N.A.B", "C"),
        ("a.kt", "class A {\n  fun b() {\n    c()\n  }\n}\n", "A.b", "c"),
        ("b.kt", "fun A.b() {\n  c()\n}\n", "A.b b", "c"),
        ("b.py", "class A:\n def m(self):\n  self.f = 1\n  g = 2\n", "A.f", "A.g"),
        ("loom.rs", "fn b() {}", "crate::loom::b", "other::b"),
        ("a.swift", "extension A { func b() { c() } }", "A.b", "c"),
        ("a.scala", "object A { def b() = c(); val k = 1 }", "A.b A.k", "c"),
        ("a.rb", "module M\n class A\n  def self.b?; c; end\n end\nend", "M::A.b?", "c"),
        ("a.php", "<?php class A { function b() { c(); } }", "A::b", "c"),
        ("a.lua", "function A:b() c() end", "A:b A.b", "c"),
        ("a.sh", "b() { c; }\nK=1", "b K", "c"),
        ("a.xyz", "proc b", "b", "c"),
        ("broken.py", "def b(:", "b", "c"),
    ],
)
def test_symbols(name, text, defined, absent):
    symbols = read_symbols(text.encode(), languages.language_of(name))
    assert [
        each for each in f"{defined} {absent}".split() if symbols.defines(each, name)
    ] == defined.split()


class TestValidateCodeRefs:
    def test_json(self, code):
        code.edit(STORE, '"reed": {', '"bare": {}, "reed": {').append("docs/guide.md", "\n§42\n")
        code.write({"src/a.rs": "// Round 99 §gone §reed\n", "src/reed.rs": ""})
        result = code.mnemo("validate-code-refs", "--json")
        data = json.loads(result.out)
        assert (result.status, data["valid_entry_count"], data["scanned_paths"]) == (1, 3, ["src/"])
        kinds = ["impl_missing", "impl_unbacked", "missing", "section_missing", "citation_unbound"]
        assert [each["kind"] for each in data["violations"]] == kinds
        assert [data[f"{kind}_count"] for kind in (*kinds, "decay")] == [1, 1, 1, 1, 1, 0]
        code.ok("validate-code-refs", "--severity-missing", "warn", "--severity-binding", "info")

    @pytest.mark.parametrize("name", ["Round 7", "§reed", "reed"])
    def test_filter_id(self, code, name):
        (found,) = json.loads(code.ok("validate-code-refs", "--filter-id", name, "--json").out)[
            "violations"
        ]
        assert (found["kind"], found["file"], found["line"]) == ("decay", "src/reed.rs", 1)

    def test_it_says_when_nothing_was_scanned(self, docs):
        assert "[code_refs]" in docs.ok("validate-code-refs").err

    def test_an_unreadable_store_fails_it(self, code):
        assert code.write({STORE: "{"}).mnemo("validate-code-refs").status == 1


@pytest.mark.parametrize("above", ["**Status**: active\n", "Wash it.\n"])
def test_implementations_need_not_open_their_paragraph(code, above):
    code.append("SPEC.md", f"\n{above}**Implementations**:\n- src/gone.py\n")
    code.check().rejects("implementation-unbacked SPEC.md")


def test_a_citation_wraps_in_an_attribute_s_comment(code):
    code.write({"src/a.py": "#: See Round\n#: 99.\nA = 1\n"}).check().rejects("citation-missing")


def test_a_large_minified_file_is_read_by_its_comments(code):
    filler = "a=b(c,[1,2]);" * 50_000
    code.write({"src/bundle.js": f'{filler}x="/* §41 */";/* See §42. */{filler}\n'})
    assert code.check().rejects("citation-missing").only["subject"] == "§42"
