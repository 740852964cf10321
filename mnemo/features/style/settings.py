"""The settings of style."""

from collections.abc import Iterator

from mnemo.core.config import values
from mnemo.core.config.loosening import Weakening, never, when_raised
from mnemo.core.config.settings import Setting, Settings, found_under
from mnemo.core.config.table import Table
from mnemo.core.model.roles import Role

# Each variant to avoid, and the term to use instead.
Glossary = tuple[tuple[str, str], ...]

_is_about_style = found_under(Role.STYLE)


def _length_limit(key: str, default: int) -> Setting[int]:
    """Declare a limit in `[style.thresholds]`. Raising it is reported as weakening the policy."""
    return Setting(
        f"style.thresholds.{key}",
        values.count,
        default,
        loosened=when_raised("a length limit is raised", at=("thresholds",)),
        recognises=_is_about_style,
    )


def _glossary(table: Table, key: str) -> Glossary:
    """Read a table such as `email = ["e-mail"]` as `(variant to avoid, preferred term)` pairs."""
    glossary = table.table(key)
    pairs = []
    for term in glossary.values:
        for variant in glossary.strings(term):
            if variant.strip():
                pairs.append((variant.strip(), term))
    return tuple(pairs)


def _lost_variants(was: Glossary, now: Glossary) -> Iterator[Weakening]:
    """Give a weakening for each `(variant, term)` pair that a change takes out of the glossary."""
    for variant, _ in sorted(set(was) - set(now)):
        yield Weakening(("glossary",), f"`{variant}` is no longer a variant to avoid")


class Style(Settings):
    tables = ("style", "terminology")

    locale = Setting("style.locale", values.text, "en", loosened=never, recognises=_is_about_style)
    paragraph = _length_limit("max_paragraph_length", 1000)
    sentence = _length_limit("max_sentence_length", 300)
    section = _length_limit("max_section_body_length", 5000)
    glossary = Setting[Glossary](
        "terminology.glossary", _glossary, (), loosened=_lost_variants, recognises=_is_about_style
    )
