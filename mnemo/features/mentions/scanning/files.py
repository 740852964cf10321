"""All of a file's mentions. It is read for them only if a change concerns one of its words."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import IN_EXAMPLE, SNIPPET, SYMBOL, Ref
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import normalise
from mnemo.features.mentions.facts import EXPORT, FLAG, SUBCOMMAND, VARIABLE, Mentions
from mnemo.features.mentions.scanning import text as scanner
from mnemo.features.mentions.scanning.blocks import (
    Block,
    BlockKind,
    code_blocks,
    headings_in,
    prose_of,
    shell_lines,
    version_notes,
)
from mnemo.features.mentions.scanning.examples import Example, in_examples
from mnemo.features.mentions.scanning.shell import commands_in, entered_folders
from mnemo.features.mentions.scanning.trees import in_tree, is_drawn_tree
from mnemo.features.mentions.scanning.wiring import in_wiring
from mnemo.formats import DOC_LANGUAGES, INSTRUCTIONS, WIRING
from mnemo.formats.source.comments import comments_holding
from mnemo.prose import tense, waivers

# Only a comment with a path, a code span or a line number can hold a mention.
_SIGN_OF_MENTION = rb"/(?<=[\w.]/)\w|`\w|:(?<=\w:)\d"
# Where a file of settings, shown as an example, gives a command line.
_COMMAND_IN_SETTINGS = re.compile(
    rb"""(?m)(?:\b(?:run|entry|command|cmd|script)"? *[:=] *["']?|^ *[-$] |^RUN )"""
    rb"""([\w./-]+ [^"\n]+)"""
)
# These are names only in what a user types, and not in what a program prints.
_TYPED = (FLAG, SUBCOMMAND)
_QUOTED_FLAG = re.compile(rb"""(?<=["'])--[A-Za-z][\w-]*(?=["'=])""")


def read_mentions(data: bytes, language: str) -> Mentions:
    """Return the paths, commands and symbols that a doc or a source file's comments name.

    The file's `mnemo: ignore` waivers come with them. Text about the past may name what is gone,
    and is skipped: a "History" section, or a whole doc that opens with a date or `Status: done`.
    Instructions for agents, such as `AGENTS.md`, always count as current, even if they are dated.
    """
    utf8 = normalise(data) or b""
    if language == WIRING:
        refs = list(in_wiring(utf8))
    elif language not in DOC_LANGUAGES:
        refs = _in_comments(utf8, language)
    elif language != INSTRUCTIONS and tense.is_dated_or_marked_done(utf8):
        # The doc as a whole describes the past.
        refs = []
    else:
        refs = _in_doc(utf8, language)
    refs.sort(key=lambda ref: ref.start)
    if waivers.MARKER not in utf8:
        return Mentions(tuple(refs))
    return Mentions(tuple(refs), tuple(waivers.read_waivers(utf8, 0, len(utf8))))


def _in_comments(utf8: bytes, language: str) -> list[Ref]:
    """Return the paths, commands and symbols named in comments, each with its comment's number.

    Those in a docstring's `.. versionchanged::` or `.. deprecated::` note are left out, since such
    a note may rightly name what is gone.
    """
    offsets = (sign.start() for sign in re.finditer(_SIGN_OF_MENTION, utf8))
    past = version_notes(utf8)
    refs = []
    for number, (start, end) in enumerate(comments_holding(utf8, language, offsets)):
        for ref in scanner.in_prose(utf8[start:end], start):
            if ref.start not in past:
                refs.append(ref._replace(comment=number))
    return refs


def _in_doc(utf8: bytes, language: str) -> list[Ref]:
    """Return the paths, commands and symbols that a doc names, except in sections about the past.

    Each code block also gives a `SNIPPET`, which is only its span: the block may be a copy of
    source code that later changes. The body of a `.. versionchanged::` note is no code, and gives
    nothing.
    """
    blocks = list(code_blocks(utf8, language))
    refs: list[Ref] = []
    examples = []
    for block in blocks:
        if block.kind is BlockKind.VERSION_NOTE:
            continue
        refs.append(Ref(SNIPPET, "", block.start, block.end))
        code = utf8[block.start : block.end]
        if is_drawn_tree(code):
            refs += in_tree(code, block.start)
        elif block.kind is BlockKind.SHELL:
            refs += _in_shell(utf8, block)
        elif not block.language.strip().startswith((b"diff", b"patch")):
            examples.append(Example(block.language, block.start, block.end))
            refs += _command_lines_in_example(utf8, block)
    refs += in_examples(utf8, examples)
    prose = prose_of(utf8, language, blocks)
    refs += scanner.in_prose(prose, 0)
    refs += scanner.names_in_doc(prose)
    if not refs:
        return []
    past = Spans(tense.past_sections(headings_in(utf8, language, prose), len(utf8)))
    return [ref for ref in dict.fromkeys(refs) if ref.start not in past]


def _in_shell(utf8: bytes, block: Block) -> Iterator[Ref]:
    """Yield the paths, commands and variables in a block of shell. A lone word is no symbol."""
    has_prompts = re.compile(rb"(?m)^\s*\$ ").search(utf8, block.start, block.end)
    folder = ""
    for line in shell_lines(utf8, block):
        start, end = block.start + line.start(), block.start + line.end()
        is_output = has_prompts and not line[0].startswith(b"$")
        for ref in scanner.in_code(line[0], start, folder):
            is_lone_word = ref.kind in (SYMBOL, EXPORT) and not ref.surrounding
            if not is_lone_word and ref.kind != SYMBOL and not (is_output and ref.kind in _TYPED):
                yield ref
        _, folder = entered_folders(line[0].decode("latin-1"), folder)[-1]
        # A program's help lists its flags at the starts of lines.
        if re.match(rb"(?:-\w,? +)?--", line[0]):
            yield from scanner.named_by(FLAG, scanner.FLAG_NAME, utf8, start, end)
        yield from scanner.variables_in(utf8, start, end)
    if not block.language.strip():
        # It may be in any language, but an import shows which.
        for ref in in_examples(utf8, [Example(b"", block.start, block.end)]):
            if ref.kind == EXPORT:
                yield ref


def _command_lines_in_example(utf8: bytes, block: Block) -> Iterator[Ref]:
    """Yield the flags, subcommands and variables in a block such as a workflow's."""
    # A block of reStructuredText after `::` has no language, and often holds commands.
    pattern = _COMMAND_IN_SETTINGS if block.language else re.compile(rb"(\S.*)")
    for line in pattern.finditer(utf8, block.start, block.end):
        for ref in commands_in(line[1].decode("latin-1"), line.start(1)):
            if ref.kind in _TYPED:
                yield ref._replace(surrounding=IN_EXAMPLE)
    for ref in scanner.named_by(FLAG, _QUOTED_FLAG, utf8, block.start, block.end):
        yield ref._replace(surrounding=IN_EXAMPLE)
    for ref in scanner.named_by(VARIABLE, scanner.VARIABLE_NAME, utf8, block.start, block.end):
        yield ref._replace(surrounding=IN_EXAMPLE)
