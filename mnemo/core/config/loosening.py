"""The ways in which a new value of a setting can check less than the old one did.

`at` gives the words that lead to the place to report, each sought after the one before. In a
message, `{}` stands for the value concerned.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Weakening(NamedTuple):
    at: tuple[str, ...]
    message: str


# Takes a setting's old and new value.
Loosened = Callable[[T, T], Iterable[Weakening]]


def never(_was: object, _now: object) -> Iterable[Weakening]:
    """No value of this setting lets a change pass that another would stop."""
    return ()


def by_lost_files(_was: object, _now: object) -> Iterable[Weakening]:
    """The setting chooses files. Those that a check no longer reaches are reported by name."""
    return ()


def when_turned_off(message: str, *, at: tuple[str, ...]) -> Loosened[bool]:
    def loosened(was: bool, now: bool) -> Iterator[Weakening]:
        if was and not now:
            yield Weakening(at, message)

    return loosened


def when_turned_on(message: str, *, at: tuple[str, ...]) -> Loosened[bool]:
    def loosened(was: bool, now: bool) -> Iterator[Weakening]:
        if now and not was:
            yield Weakening(at, message)

    return loosened


def when_raised(message: str, *, at: tuple[str, ...]) -> Loosened[int]:
    def loosened(was: int, now: int) -> Iterator[Weakening]:
        if now > was:
            yield Weakening(at, message.format(now))

    return loosened


def when_replaced(message: str, *, at: tuple[str, ...]) -> Loosened[str]:
    def loosened(was: str, now: str) -> Iterator[Weakening]:
        if was and was != now:
            yield Weakening(at, message.format(was))

    return loosened


def when_dropped(message: str, *, at: tuple[str, ...]) -> Loosened[tuple[str, ...]]:
    def loosened(was: tuple[str, ...], now: tuple[str, ...]) -> Iterator[Weakening]:
        for dropped in sorted(set(was) - set(now)):
            yield Weakening(at, message.format(dropped))

    return loosened
