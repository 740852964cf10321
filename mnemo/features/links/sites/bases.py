"""Rooted links that a generator leaves as they are, in a site that is published under a path."""

from mnemo.core.model.refs import FROM_ROOT, LOOSE, Reach, Ref, Resolution
from mnemo.features.links.addresses import split_link
from mnemo.features.links.sites.site import Site


def with_base_as_written(site: Site, ref: Ref, located: Resolution) -> Resolution:
    """Correct the lookup of a link such as `/setup`, which lies outside a base such as `/docs/`.

    `located` is where it would lead with the base put before it. If that is a file of the site,
    the author forgot the base. If it is nothing, the link may be to another site on the same host.
    """
    address, _ = split_link(ref.text)
    is_outside = address.startswith("/") and not f"{address}/".startswith(site.base)
    if not is_outside or ref.notation in (FROM_ROOT, LOOSE):
        return located
    if located.dangles or address == "/":
        return Resolution(Reach.UNKNOWN, cause="it may lead out of the site")
    if located.reach == Reach.FOUND:
        cause = f"`{address}` lacks the site's base, `{site.base}`, which the build does not add"
        return Resolution(Reach.NO_FILE, located.targets, cause=cause)
    return located
