"""Documentation sites: a module for each generator, and what they have in common."""

from functools import cache
from typing import TYPE_CHECKING

from mnemo.index.sites import Site

if TYPE_CHECKING:
    from mnemo.refs.sites.generator import Generator


@cache
def generator_named(kind: str) -> "Generator":
    """Return the generator for a kind of site. Its module is loaded only when a site needs it."""
    match kind:
        case "docusaurus":
            from mnemo.refs.sites.docusaurus import GENERATOR
        case "hugo":
            from mnemo.refs.sites.hugo import GENERATOR
        case "jekyll":
            from mnemo.refs.sites.jekyll import GENERATOR
        case "mdbook":
            from mnemo.refs.sites.mdbook import GENERATOR
        case "mintlify":
            from mnemo.refs.sites.mintlify import GENERATOR
        case "mkdocs":
            from mnemo.refs.sites.mkdocs import GENERATOR
        case "sphinx":
            from mnemo.refs.sites.sphinx import GENERATOR
        case "starlight":
            from mnemo.refs.sites.starlight import GENERATOR
        case "vitepress":
            from mnemo.refs.sites.vitepress import GENERATOR
        # A `[[sites]]` row of the kind `github` only marks a folder as being no site.
        case "generic" | "github":
            from mnemo.refs.sites.generic import GENERATOR
        case _:
            raise ValueError(f"no site generator is named {kind}")
    return GENERATOR


def generator_of(site: Site) -> "Generator":
    return generator_named(site.kind)
