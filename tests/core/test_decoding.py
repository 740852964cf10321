"""Which files are text, which are unreadable, and that an edit keeps a file's encoding."""

import codecs

import pytest

from harness import CONFIG, STORE, TOML, store
from mnemo.core.edit.textfile import rewritten, with_splices_in_own_encoding
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.refs import Splice
from mnemo.core.model.text import is_binary, normalise
from mnemo.features.store.storefile import dump_store


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_an_edit_keeps_the_encoding_mark_and_line_ends(encoding, mark):
    data = (mark + "a é\r\nb 🧵\r\n").encode(encoding)
    assert normalise(data, strict=True) == "a é\nb 🧵\n".encode()
    assert rewritten(data, "z é\nb 🧵\nc\n", "a.md") == (mark + "z é\r\nb 🧵\r\nc\r\n").encode(
        encoding
    )


def test_stray_bytes_keep_their_columns_and_survive_an_edit():
    data = b"# \xe9\x80 old\r\n"
    text = normalise(data)
    assert text == "# \ufffd\ufffd old\n".encode()
    start = text.index(b"old")
    assert (
        with_splices_in_own_encoding(data, [Splice(start, start + 3, "new")], "a.py")
        == b"# \xe9\x80 new\r\n"
    )


def test_a_rewrite_that_could_lose_a_stray_byte_is_refused():
    with pytest.raises(MnemoError, match="not valid UTF-8"):
        rewritten(b"a \xe9 b\n", "c \ufffd d\n", "a.md")


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"\0\0\0 ftypisom\0\0\2\0",
        b"\0\0\1\0\1\0\x10\x10",
        b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n" + b"x\n" * 5000 + b"\0",
    ],
    ids=["png", "mp4", "ico", "pdf with a late NUL"],
)
def test_binary_files(data):
    assert is_binary(data) and normalise(data) is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"one\ntwo\0\n", "line 2 holds a NUL"),
        (b"x\n" * 5000 + "café\n".encode("utf-16-le"), "line 5001 holds a NUL"),
        (b"one\n" + "It’s a café too.\n".encode("utf-16-le"), "line 2 holds a NUL"),
        (codecs.BOM_UTF16_LE + b"a\0b", "not valid UTF-16"),
    ],
    ids=["stray", "late", "accents", "cut"],
)
def test_damaged_text_names_its_cause(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        normalise(data)


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("docs/a.md", "# A\r\n\r\nCafé\r\n", 3),
        ("src/a.py", "x = 1\n# §42\n", 2),
        (STORE, store({"a": {"title": "Café"}}), 4),
    ],
    ids=["doc", "citation", "store"],
)
def test_windows_1252_is_reported(code, path, text, line):
    report = code.write({path: text.encode("cp1252")}).check()
    assert "not valid UTF-8" in report.rejects(f"unreadable {path}:{line}").only["message"]


def test_a_configuration_in_windows_1252_is_refused(docs):
    docs.write({TOML: (CONFIG + "# Café\n").encode("cp1252")})
    assert "not valid UTF-8" in docs.fails(2, "validate-workspace")


def test_source_with_a_stray_byte_is_still_checked(code):
    code.write({"src/a.py": b"# caf\xe9\n# Round 99\n"})
    code.check().rejects("citation-missing src/a.py:2")


def test_the_bytes_of_a_store():
    text = dump_store({"sections": {"b": {}, "a": {"title": "é\ud800\n", "examples": []}}})
    assert text == (
        '{\n  "sections": {\n    "a": {\n      "title": "é\\ud800\\n",\n      "examples": []\n'
        '    },\n    "b": {}\n  }\n}\n'
    )
