"""The ways in which a new value of a setting can ask less than the old one did.

`at` gives the words that lead to the place to report, each sought after the one before. In a
message, `{}` stands for the value concerned.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Weakening(NamedTuple):
    # The words that locate the setting in the file, each sought after the one before.
    at: tuple[str, ...]
    message: str


# Takes a setting's old and new value.
Loosened = Callable[[T, T], Iterable[Weakening]]


def never(_was: object, _now: object) -> Iterable[Weakening]:
    """Report no weakening. This is the `loosened` of a setting that cannot relax any check."""
    return ()


def by_coverage(_was: object, _now: object) -> Iterable[Weakening]:
    """Report no weakening. This is the `loosened` of a setting that says what is checked.

    `policy-weakened` compares each file's guards, as `ScopePart.guards` gives them, by itself.
    """
    return ()


def when_turned_off(message: str, *, at: tuple[str, ...]) -> Loosened[bool]:
    """Return a test of a flag's old and new value that reports turning it off as a weakening.

    `at` has the words that locate the setting in the configuration file.
    """

    def loosened(was: bool, now: bool) -> Iterator[Weakening]:
        if was and not now:
            yield Weakening(at, message)

    return loosened


def when_raised(message: str, *, at: tuple[str, ...]) -> Loosened[int]:
    """Return a test of a limit's old and new value that reports raising it as a weakening.

    `{}` in `message` becomes the new limit. `at` has the words that locate the setting in the
    configuration file.
    """

    def loosened(was: int, now: int) -> Iterator[Weakening]:
        if now > was:
            yield Weakening(at, message.format(now))

    return loosened


def when_dropped(message: str, *, at: tuple[str, ...]) -> Loosened[tuple[str, ...]]:
    """Return a test of a setting's old and new list that reports each lost item as a weakening.

    `{}` in `message` becomes the item. `at` has the words that locate the setting in the
    configuration file.
    """

    def loosened(was: tuple[str, ...], now: tuple[str, ...]) -> Iterator[Weakening]:
        for dropped in sorted(set(was) - set(now)):
            yield Weakening(at, message.format(dropped))

    return loosened
