"""Keeping a generator's switches, lists and tables among a site's options, which are all text."""

from mnemo.features.links.sites.site import Site

# A name and its value.
Option = tuple[str, str]

# The switch of a site whose relative URLs count from a page's file, and not from its route.
URLS_FROM_FILE = "urls from file"
# The switch of a site with a plug-in that may give links another meaning.
MAY_REWRITE_LINKS = "may rewrite links"


def switch(name: str, value: bool) -> Option:
    """Return a boolean as an entry of `Site.options`, which holds only text. `is_on` reads it."""
    if value:
        return name, "true"
    return name, "false"


def is_on(site: Site, name: str) -> bool:
    """Return whether the site's boolean option `name` is set to true."""
    return site.option(name) == "true"


def option_list(site: Site, name: str) -> list[str]:
    """Return every value of an option that is given several times."""
    return [value for key, value in site.options if key == name]


def table_row(table: str, key: str, value: str) -> Option:
    """Encode one key and value of a mapping as an entry of `Site.options`, which is flat.

    The entry is named "TABLE KEY". `option_table` reads the mapping back.
    """
    return f"{table} {key}", value


def option_table(site: Site, table: str) -> list[tuple[str, str]]:
    """Return the keys and values of a mapping in a site's options, such as Hugo's permalinks.

    Options are flat, so each pair is stored under the name "TABLE KEY".
    """
    prefix = f"{table} "
    rows = []
    for name, value in site.options:
        if name.startswith(prefix):
            rows.append((name.removeprefix(prefix), value))
    return rows
