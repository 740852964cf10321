"""Giving a decision record another status. The old one goes whole, with its date and remarks."""

import contextlib
import re
from collections.abc import Callable

import yaml

from mnemo.edit import yamltext
from mnemo.edit.rewriter import Rewriter
from mnemo.extract.facts import Status
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.formats.masking import body_start
from mnemo.extract.scanners.dates import DATE
from mnemo.model.text import line_end, line_start
from mnemo.snapshot.dates import today

_ITEM = r"[ \t>]*(?:[-*+] |[0-9]+[.)] )?"
# What stays in front of a status: a ticked box, a label, a table's cells, or a list's marker.
_LEAD = (
    r"(?i)(?:.*(?:\[x\]|[☑☒])|.*stat(?:us|e)[*_]*\s*(?:[:：=|]+|[-–—](?=\s))?[*_]*|.*\|"
    rf"|{_ITEM})\s*[*_`]*"
)
# What ends one on its line: another cell, box or label, a line break or a comment.
_END = (
    r"\s*(?:\||[☐⬜]|\[ \]|<br\b|<!--|\\$|$)"
    r"|(?:\s+[·•—–-]|[,;.]|\s)\s+[*_]*(?!Super[sc]e|Reason|Note|Why)[A-Z][a-z]+(?: [a-z]+)?[*_]*:"
)
_DATED_STEP = rf"({_ITEM}){DATE}([\s:—–-]+)"
_NO_SUCCESSOR = rb"(?im)^[-* ]*superseded by[*:]* +(n/?a|none|tbd|-|\xe2\x80\x94) *$"
# A link to an earlier record is no part of the status that it stands beside.
_SUPERSEDES = (
    r"(?i)\bs(upersedes\b(?:\[[^\]]*\]\([^)]*\)|[^.;()\[]|\.\S)*[0-9](?:[\w\]]|\([^)]*\))*)"
)


def set_in_body(rewriter: Rewriter, path: str, status: Status, words: str) -> str:
    """Gives the words that are taken out."""
    text = rewriter.text(path)
    if not status.end:
        _add_line(rewriter, path, f"Status: {words}")
        return ""
    first, last = line_start(text, status.start), line_end(text, status.start)
    if step := _next_step(text, status, words):
        end = line_end(text, status.end)
        rewriter.replace(path, end, end, f"\n{step}")
        return ""
    if re.fullmatch(rf"(?i){_ITEM}\[x\][\s*_]*", text[first : status.start].decode()):
        _tick(rewriter, path, status, words)
        return ""
    lead = re.match(_LEAD, text[first : status.start].decode())
    start = first + len(lead[0].encode() if lead else b"")
    while last < status.end and _runs_on(text[line_start(text, last) : line_end(text, last + 1)]):
        last = line_end(text, last + 1)
    rest = text[start:last].decode()
    old = re.split(_END, rest, maxsplit=1)[0]
    closers = "".join(sign for sign in ("`", "**", "__") if old.count(sign) % 2)
    closers += "*" if old.replace("**", "").count("*") % 2 else ""
    closers += "_" if lead and re.search(r"(?:\A|\s)_\Z", lead[0]) else ""
    rewriter.replace(path, start, start + len(old.encode()), words + closers + kept_links(old))
    return re.sub(r"\*\*|__", "", old)


def add_in_body(rewriter: Rewriter, path: str, status: Status, relation: str) -> None:
    """Say, beside the status, how the record stands to another."""
    text = rewriter.text(path)
    first, last = line_start(text, status.start), line_end(text, status.end)
    if not text[first : status.start].strip(b"*_"):
        rewriter.replace(path, last, last, f"\n\n{relation}")
        return
    own = re.split(_END, text[status.start : last].decode(), maxsplit=1)[0]
    at = status.start + len(own.encode())
    if re.search(DATE, text[first : status.start].decode()) or _next_step(text, status, relation):
        # A step of a history is one clause.
        rewriter.replace(path, at, at, f", {relation[0].lower()}{relation[1:]}")
    else:
        rewriter.replace(path, at, at, f" {relation}" if own.endswith(".") else f". {relation}")


def fill_in_successor(rewriter: Rewriter, path: str, named: str) -> None:
    """A template's `Superseded by: N/A` would contradict the new status."""
    text = rewriter.text(path)
    if blank := re.compile(_NO_SUCCESSOR).search(text, body_start(text)):
        rewriter.replace(path, *blank.span(1), named)


def _tick(rewriter: Rewriter, path: str, status: Status, words: str) -> None:
    """In a list of choices the tick moves, to a new choice if there is none for this status."""
    text = rewriter.text(path)
    first, last = line_start(text, status.start), line_end(text, status.start)
    box = text.index(b"[", first)
    rewriter.replace(path, box, box + len("[x]"), "[ ]")
    above, below = text.rfind(b"\n\n", 0, first) + 1, (text + b"\n\n").index(b"\n\n", last)
    wanted = re.compile(rb"(?i)\[ \] +%s\b.*" % re.escape(words.split()[0].encode()))
    if choice := wanted.search(text, above, below):
        rewriter.replace(path, *choice.span(), f"[x] {words}")
    else:
        rewriter.replace(path, last, last, f"\n{text[first:box].decode()}[x] {words}")


def kept_links(old: str) -> str:
    return "".join(f". S{found}" for found in re.findall(_SUPERSEDES, old))


def _add_line(rewriter: Rewriter, path: str, line: str) -> None:
    text = rewriter.text(path)
    if headings := rewriter.workspace.headings(path):
        at = line_end(text, headings[0].end - 1)
        rewriter.replace(path, at, at, f"\n\n{line}")
    else:
        rewriter.replace(path, body_start(text), body_start(text), f"{line}\n\n")


def _runs_on(two_lines: bytes) -> bool:
    """Whether the second line continues the status, and is no sentence of its own."""
    above, below = (line.strip(" \t>") for line in two_lines.decode().split("\n"))
    return not below[:1].isupper() or len(above.split()) > 4


def _next_step(text: bytes, status: Status, words: str) -> str:
    """A history of dated statuses keeps its lines, and gains this one."""
    first, last = line_start(text, status.start), line_end(text, status.start)
    before, line = text[first : status.start].decode(), text[first:last].decode()
    if dated := re.fullmatch(_DATED_STEP, before):
        return f"{dated[1]}{today()}{dated[2]}{words}"
    block = text[:first].rpartition(b"\n\n")[2].decode().split("\n")
    if "|" in line and re.match(r"(?i)\|?(?:[^|]*\|)?\W*(?:date|when)\W*\|", block[0]):
        cells = [_cell_below(cell) for cell in line.split("|")]
        cells[before.count("|")] = f" {words} "
        return "|".join(cells)
    is_listed = re.fullmatch(rf"{_ITEM}[*_]*", before)
    if is_listed and block[1:] and re.search(DATE, line) and re.search(DATE, block[-2]):
        return f"{before.rstrip('*_')}{today()}: {words}"
    return ""


def _cell_below(cell: str) -> str:
    """Today's date below a date, and else a blank. What is outside a row's bars stays empty."""
    if re.search(DATE, cell):
        return f" {today()} "
    return " " if cell else ""


class Fields:
    """A record's front matter. Each field is edited alone, since another may be malformed."""

    def __init__(self, rewriter: Rewriter, path: str) -> None:
        header = front_matter_span(rewriter.text(path))
        assert header is not None
        self._rewriter, self._path, self._span = rewriter, path, header[:2]
        self._text = rewriter.text(path)[header.start : header.end].decode()

    def key_like(self, pattern: str) -> str:
        found = re.search(rf"(?m)^({pattern})[ \t]*:", self._text)
        return found[1] if found else ""

    def source(self, key: str) -> str:
        found = self._find(key)
        return found[0].partition(":")[2].strip() if found else ""

    def set(self, key: str, value: yamltext.Value) -> None:
        self._edit(key, value, lambda field: yamltext.with_value(field, key, value))

    def add(self, key: str, item: str) -> None:
        """To a list. A single value that is there becomes its first item."""

        def with_item(field: str) -> str:
            present = yaml.load(field, yaml.BaseLoader)[key]
            if isinstance(present, list):
                return yamltext.with_items(field, key, present, [item])
            if not isinstance(present, str):
                raise yaml.YAMLError
            if present.lower() in ("", "~", "null", "none", "n/a"):
                return yamltext.with_value(field, key, item)
            return yamltext.with_value(field, key, [present, item])

        self._edit(key, [self.source(key), item] if self.source(key) else item, with_item)

    def save(self) -> None:
        self._rewriter.replace(self._path, *self._span, self._text)

    def _find(self, key: str) -> re.Match[str] | None:
        return re.search(rf"(?m)^{re.escape(key)}[ \t]*:.*\n(?:\n*[ \t-].*\n)*", self._text)

    def _edit(self, key: str, value: yamltext.Value, edit: Callable[[str], str]) -> None:
        """`value` is for a field that is absent, or that YAML cannot read."""
        found, new = self._find(key), yamltext.header({key: value})
        if found is None:
            self._text += new
            return
        with contextlib.suppress(yaml.YAMLError):
            new = edit(found[0])
        self._text = self._text[: found.start()] + new + self._text[found.end() :]
