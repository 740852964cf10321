"""docsify's links that are no ordinary links: includes, downloads, and routes after a `#`."""

import re

from mnemo.core.model.refs import AS_CODE, AS_TEXT, FROM_ROOT, INCLUDE, Ref

# The title that ends `[text](part.md ':include :type=code')`, which holds the link's options.
_TITLE = rb"""\s["']([^"'\n]{0,200})["']\s*\)\Z"""
# What stands before the route in `#/guide` and `/#/guide`.
_HASH = r"/?#(?=/)"


def reread_link(utf8: bytes, link: Ref) -> Ref:
    """Return a link of a page as docsify understands it."""
    title = re.compile(_TITLE).search(utf8, link.start, link.end)
    options = title[1] if title else b""
    if b":include" in options:
        is_text = link.text.endswith(".md") and b":type=" not in options
        return link._replace(kind=INCLUDE, inclusion=AS_TEXT if is_text else AS_CODE)
    if hash_sign := re.match(_HASH, link.text):
        route = link.text[hash_sign.end() :]
        start = utf8.rfind(route.encode(), link.start, link.end)
        if start >= 0:
            # The span is only the route, so that a repair keeps the `#`.
            return Ref(link.kind, route, start, start + len(route.encode()), notation=FROM_ROOT)
    if b":ignore" in options:
        # The browser follows it, from `index.html`.
        return link._replace(notation=FROM_ROOT)
    return link
