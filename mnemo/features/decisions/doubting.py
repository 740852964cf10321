"""When an id that no file defines may be another project's, or no citation at all."""

import re

from mnemo.core.model.refs import DECISION
from mnemo.core.model.text import line_start
from mnemo.core.refs.kind import Caveat, Cited, Form
from mnemo.formats import doc_format

# The last word before an id, and what stands before that word.
_WORD_BEFORE = re.compile(r"(?P<lead>\w[,;]? )?(?<![\w/-])(?P<word>[^\W\d](?:[^\W\d]|[/'’-])*) \Z")
_PREFIX = re.compile(r"(?P<letters>[A-Za-z-]*[A-Za-z])(?P<gap>[^A-Za-z0-9]*)[0-9]")
# The `Loom` of "ADR 7 of the Loom SDK".
_NAME_AFTER = re.compile(r" (?:of|from) (?:the )?([A-Z][a-z]\w*|[A-Z]+(?= ?[a-z.,)]))")
_CONTEXT_BYTES = 80


def form_of_id(cited: Cited) -> Form:
    """Give what an id shares with its peers: its spelling, and any name that stands beside it."""
    prefix = "" if cited.ref.kind == DECISION else cited.ref.text.rpartition("-")[0]
    noun = "ids"
    if owner := _owner(cited):
        noun = f"ids beside `{owner}`"
    elif spelling := _unusual_spelling(cited):
        noun = f"ids that start with `{spelling}`"
    return Form(noun, (prefix,), is_in_doc=bool(doc_format(cited.path)))


def caveat_of_id(cited: Cited) -> Caveat | None:
    """Give a reason why an id that is not defined may not be one of this workspace's."""
    if owner := _owner(cited):
        cause = f"beside `{owner}` it may be another project's"
        return Caveat(cause, "reject", "warn", "if it is, link to it or put it in backticks")
    spelling = _unusual_spelling(cited)
    if not spelling:
        return None
    cause = "in this spelling it may be something else"
    if spelling.endswith("-"):
        # A word with a number, such as the CSS class `gap-4`, resolves by chance.
        return Caveat(cause, if_proven="warn", otherwise="warn")
    return Caveat(cause, if_proven="reject", otherwise="warn")


def _owner(cited: Cited) -> str:
    """Give the name of the project that an id is said to be of, or ""."""
    workspace, path, ref = cited
    rest = workspace.text(path)[ref.end : ref.end + _CONTEXT_BYTES].decode(errors="ignore")
    if after := _NAME_AFTER.match(rest):
        return after[1]
    return _name_before(cited)


def _name_before(cited: Cited) -> str:
    """Give the proper name right before an id: the `SDK` of "as in Loom SDK ADR 7", or ""."""
    workspace, path, ref = cited
    text = workspace.text(path)
    start = max(line_start(text, ref.start), ref.start - _CONTEXT_BYTES)
    before = _WORD_BEFORE.search(text[start : ref.start].decode(errors="ignore"))
    if before is None:
        return ""
    word = before["word"]
    # Any word that opens a sentence has a capital.
    is_capitalised = word[0].isupper() and bool(before["lead"])
    if is_capitalised or word[1:] != word[1:].lower() or re.search(r"\w[/-]\w", word):
        return word
    return ""


def _unusual_spelling(cited: Cited) -> str:
    """Give an id's prefix if other things are spelled so too, or "".

    `ADR011` is how linters number their rules, and `gap-4` is a word and a number.
    """
    workspace, path, ref = cited
    prefix = _PREFIX.match(workspace.text(path)[ref.start : ref.end].decode(errors="ignore"))
    if prefix is None:
        return ""
    letters, gap = prefix["letters"], prefix["gap"]
    is_word = ref.kind != DECISION and gap == "-" and letters.islower() and ref.text[0].isupper()
    if is_word or not gap:
        return letters + gap
    return ""
