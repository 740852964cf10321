"""Documentation sites: a module for each generator, and what they have in common."""

from functools import cache
from typing import TYPE_CHECKING

from mnemo.features.links.sites.landmarks import LANDMARKS
from mnemo.features.links.sites.site import Site

if TYPE_CHECKING:
    from mnemo.features.links.sites.generator import Generator


SITE_KINDS = tuple(sorted(LANDMARKS))
# Any other generator; and none, for a folder that is only read on GitHub.
GENERIC = "generic"
NO_SITE = "github"


@cache
def generator_named(kind: str) -> "Generator":
    """Return the generator for a kind of site. Its module is loaded only when a site needs it."""
    match kind:
        case "docusaurus":
            from mnemo.features.links.sites.docusaurus import GENERATOR
        case "hugo":
            from mnemo.features.links.sites.hugo import GENERATOR
        case "jekyll":
            from mnemo.features.links.sites.jekyll import GENERATOR
        case "mdbook":
            from mnemo.features.links.sites.mdbook import GENERATOR
        case "mintlify":
            from mnemo.features.links.sites.mintlify import GENERATOR
        case "mkdocs":
            from mnemo.features.links.sites.mkdocs import GENERATOR
        case "sphinx":
            from mnemo.features.links.sites.sphinx import GENERATOR
        case "starlight":
            from mnemo.features.links.sites.starlight import GENERATOR
        case "vitepress":
            from mnemo.features.links.sites.vitepress import GENERATOR
        # A `[[sites]]` row of the kind `github` only marks a folder as being no site.
        case "generic" | "github":
            from mnemo.features.links.sites.generic import GENERATOR
        case _:
            raise ValueError(f"no site generator is named {kind}")
    return GENERATOR


def generator_of(site: Site) -> "Generator":
    return generator_named(site.kind)
