"""The cached facts about mentions. Each scanner is loaded only if the cache lacks a file."""

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.model.text import normalise
from mnemo.features.mentions.facts import Mentioned, Mentions
from mnemo.prose.living import mention_language


def find_words(utf8: bytes, language: str) -> tuple[str, ...]:
    """Give the names that a text may mention, such as `kiln` for `src/kiln.py`, to index it."""
    from mnemo.features.mentions.scanning.words import words_in

    return words_in(utf8, language)


def _read_words(data: bytes, language: str) -> Mentioned:
    """Give the names that a file may mention, in the form in which they are cached."""
    return Mentioned(find_words(normalise(data) or b"", language))


def _read_mentions(data: bytes, language: str) -> Mentions:
    from mnemo.features.mentions.scanning.files import read_mentions

    return read_mentions(data, language)


def _language(_scope: Scope, path: str) -> str:
    return mention_language(path)


WORDS = Extractor("mentioned words", _read_words, Mentioned, _language)
MENTIONS = Extractor("mentions", _read_mentions, Mentions, _language, quotes=True)
