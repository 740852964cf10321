"""The settings of `§` references. `workspace.docs` and `default_doc` say where they are read."""

from collections.abc import Iterator

from mnemo.core.config import values
from mnemo.core.config.loosening import Weakening
from mnemo.core.config.settings import Setting, Settings, found_under
from mnemo.core.config.table import Table
from mnemo.core.model.roles import Role

_RUST_MNEMOSYNE_KEYS = ("external_section_prefixes", "external_section_prefixes_bare")


class _Prefixes(Setting[tuple[str, ...]]):
    """Rust Mnemosyne has two more lists of these, under `[code_refs]`."""

    def read_from(self, top: Table, fallback: tuple[str, ...]) -> tuple[str, ...]:
        """Read the words after which a § is not checked, as `RFC`, adding any from legacy keys."""
        words = super().read_from(top, fallback)
        if "code_refs" in top:
            for key in _RUST_MNEMOSYNE_KEYS:
                words += top.table("code_refs").strings(key)
        return tuple(word.strip() for word in words if word.strip())


def _new_prefixes(was: tuple[str, ...], now: tuple[str, ...]) -> Iterator[Weakening]:
    """Report each newly listed external prefix, since a § after it is no longer checked."""
    for word in now:
        if word not in was:
            yield Weakening(("external_", word), f"a § after `{word}` is no longer checked")


class Sections(Settings):
    # After one of these words, a § is another document's.
    external_prefixes = _Prefixes(
        "schema.external_prefixes",
        values.strings,
        (),
        loosened=_new_prefixes,
        recognises=found_under(Role.SECTIONS),
    )
