"""Documentation sites: a module for each generator, and what they have in common."""

from functools import cache
from typing import TYPE_CHECKING

from mnemo.extract.formats import reader
from mnemo.index.sites import Site

if TYPE_CHECKING:
    from mnemo.refs.sites.generator import Generator


@cache
def generator_named(kind: str) -> "Generator":
    generator: Generator = reader(f"refs.sites.{kind}.GENERATOR")
    return generator


def generator_of(site: Site) -> "Generator":
    return generator_named(site.kind)
