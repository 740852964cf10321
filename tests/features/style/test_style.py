"""The style rules."""

import json

import pytest

from harness import CONFIG, LOG, TOML

GLOSSARY = '[terminology.glossary]\n"JWT" = ["jwt", "json web token"]\n'


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("A jwt, a **jwt**-based one, jwt를, a json web\ntoken.", 4),
        (
            "`jwt`, pyjwt, jwt_key, Jwt, jwt.io, <https://a.example/jwt>, [a](https://jwt/)\n\n    jwt",
            0,
        ),
    ],
)
def test_terminology(docs, text, count):
    assert len(docs.write({TOML: CONFIG + GLOSSARY, "docs/a.md": text}).audit().all) == count


@pytest.mark.parametrize(("locale", "warnings"), [("en", ["sentence-length"]), ("ja", [])])
def test_locale(docs, locale, warnings):
    docs.write(
        {TOML: CONFIG + f'[style]\nlocale = "{locale}"\n', "docs/a.md": "経糸を張る。" * 60}
    ).audit().warns(*warnings)


def test_off_until_asked_for_and_old_prose_is_inherited(docs):
    docs.commit({"docs/a.md": "word " * 300 + "jwt"}).audit().is_clean()
    assert docs.append(TOML, GLOSSARY).check().is_clean().summary["inherited"] == 3


def test_frozen_text_is_judged_only_while_it_is_new(docs):
    docs.commit({TOML: CONFIG + GLOSSARY, "LOG.md": LOG + "- Round 3: a jwt\n"}).audit().is_clean()
    docs.append("LOG.md", "- Round 4: another jwt\n").audit().rejects("terminology LOG.md:11")
    assert "terminology" in docs.fails(
        1, "append-changelog-entry", "--entry-id", "Round 5", "--decision", "A jwt"
    )
    docs.ok("append-changelog-entry", "--entry-id", "Round 5", "--decision", "The `jwt` module")


def test_style_check(docs):
    docs.write(
        {
            "docs/a.md": "# A\n\n(1) a (2) b (3) c. " + "word " * 70 + "§42",
            "docs/b.md": "word " * 70,
        }
    )

    def found(*arguments):
        listed = json.loads(docs.ok("style-check", "--json", *arguments).out)
        return [(each["rule_id"], each["doc_path"], each["section_id"]) for each in listed]

    assert found("--severity", "t4") == [("prefer-bullets", "docs/a.md", "a")]
    assert found("--doc", "docs/b.md") == [("sentence-length", "docs/b.md", "")]
    assert len(found()) == 3


def test_an_abbreviation_ends_no_sentence(docs):
    docs.write({"docs/a.md": "wool " * 40 + "e.g. " + "silk " * 40})
    said = docs.ok("style-check", "--doc", "docs/a.md").out
    assert "sentence-length" in said and said.endswith("docs/a.md.\n")
