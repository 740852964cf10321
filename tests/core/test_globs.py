"""What the globs of a configuration mean, also where wcmatch alone would differ."""

import random
import subprocess
import sys

import pytest

from mnemo.core.config.patterns import Patterns, _matcher, _wcmatch_matcher
from mnemo.core.model.errors import ConfigError


@pytest.mark.parametrize(
    ("glob", "matched", "unmatched"),
    [
        ("*.md", ["a.md", ".hidden.md", ".md"], ["docs/a.md", "a.md/b", "a.MD"]),
        ("**/*.md", ["a.md", ".github/x/a.md", "../a.md"], ["a.md/b", "a.mdx"]),
        ("docs/**/*.md", ["docs/a.md", "docs/x/.md"], ["docs.md", "docsx/a.md", "x/docs/a.md"]),
        ("docs/**/*-old.md", ["docs/x/a-old.md"], ["docs/a-old.md/b", "docs/old.md"]),
        ("*/**/*.md", ["docs/a.md", "docs/x/a.md"], ["a.md"]),
        ("src/*", ["src/a", "src/a/b.py"], ["src", "lib/src/a"]),
        ("src/**", ["src/a", "src/a/b.py"], ["src", "srcs/a"]),
        ("crates/*/src", ["crates/a/src", "crates/a/src/b/c.rs"], ["crates/a/b/src"]),
        ("crates/*/src/", ["crates/a/src/c.rs"], ["crates/a/srcs/c.rs"]),
        ("a/**/b", ["a/b", "a/x/y/b", "a/b/c"], ["a/xb"]),
        ("a**b", ["ab", "axb"], ["a/b"]),
        ("v?", ["v1"], ["v", "v12", "v1/a"]),
        ("app/[id]", ["app/i", "app/[id]", "app/[id]/page.md"], ["app/id"]),
        ("[!a]x", ["bx"], ["ax"]),
        ("[^a]x", ["ax", "^x"], ["bx"]),
        ("[[:digit:]]", ["d]"], ["1"]),
        ("a\\*", ["a\\b"], ["a*"]),
        ("!*.md", ["!a.md"], ["a.md", "a.txt"]),
        ("@(a|b)*", ["@(a|b)c"], ["ac"]),
        ("*.{md, mdx}", ["a.md", "a.mdx"], ["a. mdx"]),
        ("{a,b{c,d}}/", ["a/x", "bd/x"], ["b/x"]),
        ("{1..3}*", ["{1..3}x"], ["2x"]),
        ("caf\u00e9/*.md", ["cafe\u0301/a.md"], ["cafe/a.md"]),
    ],
)
def test_what_a_glob_matches(glob, matched, unmatched):
    assert list(filter(Patterns([glob]).matches, matched + unmatched)) == matched


def test_the_common_globs_mean_the_same_without_wcmatch():
    choice = random.Random(1).choice
    names = ["a", ".a", "b.md", ".md", "c.py", "a b", "..", "b.md\n"]
    for _ in range(300):
        folders = [choice(["a/", "*/", "[!.]*/", "b.md/", ""]) for _ in range(2)]
        glob = "".join([*folders, choice(["**/", ""]), choice(["*.md", "b.md", "*b.md"])])
        for _ in range(20):
            path = "/".join(choice(names) for _ in range(choice([1, 2, 3, 4])))
            assert _matcher(glob)(path) == _wcmatch_matcher(glob)(path), (glob, path)


def test_too_many_choices_are_refused():
    with pytest.raises(ConfigError, match="more than 1000 choices"):
        Patterns(["{a,b}" * 30])


def test_a_glob_that_invites_backtracking_ends():
    assert not Patterns(["*a" * 40 + "*b"]).matches("b" + "a" * 250)
    assert not Patterns(["**/a/" * 30 + "b"]).matches("b/" + "a/" * 200 + "c")


def test_wcmatch_is_loaded_only_for_an_unusual_glob_that_may_match():
    script = (
        "import sys; from mnemo.core.config.patterns import Patterns\n"
        "assert not Patterns(['docs', '{a,b}.md', '*.rst']).matches('src/c.md')\n"
        "assert Patterns(['docs/**/*.md']).matches('docs/c.md')\n"
        "assert Patterns(['[!.]*/**/*.py', '*.py', 'a/*/c.py']).matches('a/b/c.py')\n"
        "assert 'wcmatch' not in sys.modules\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
