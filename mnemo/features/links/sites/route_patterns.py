"""Routes with parameters, such as `/blog/:slug`, `/docs/*` and `/[...path]`."""

import re
from functools import cache

_PARAMETER = "|".join(
    (
        r"\[\[?\.\.\.\w+\]\]?",  # [...path] or [[...path]]
        r"\[\w+\]",  # [slug]
        r":\w+(?:\([^)]*\))?[*+?]?",  # :slug, :path* or :id(\d+)
        r"\(\.\*\)",  # (.*)
        r"\*",
    )
)
# What marks a parameter that may match several segments of a route.
_SPANS_SEGMENTS = r"[*+]|\.\.\."
# These limits keep a pattern's regex from backtracking for long.
_MAX_PARAMETERS = 20
_MAX_SPANNING_PARAMETERS = 2


def has_parameter(route: str) -> bool:
    """Return whether a route is a pattern, as `/blog/:slug`, `/docs/*` and `/[...path]` are."""
    return re.search(_PARAMETER, route) is not None


def matches(pattern: str, route: str) -> bool:
    """Return whether a pattern such as `/blog/:slug` matches the whole of `route`."""
    return _regex_for(pattern).fullmatch(route) is not None


def rewrite_route(pattern: str, template: str, route: str) -> str | None:
    """Return `template` filled in from `route`, or None if `pattern` does not match the route.

    For example, `/old/:slug` and `/new/:slug` turn `/old/a` into `/new/a`.
    """
    match = _regex_for(pattern).fullmatch(route)
    if match is None:
        return None
    names = map(_parameter_name, re.findall(_PARAMETER, pattern))
    values = dict(zip(names, match.groups(""), strict=True))

    def fill_in(parameter: re.Match[str]) -> str:
        return values.get(_parameter_name(parameter[0]), parameter[0])

    return re.sub(_PARAMETER, fill_in, template)


def _parameter_name(parameter: str) -> str:
    """Return `slug` for `:slug` or `[slug]`. What `*` matches is named `splat`, as on Netlify."""
    if name := re.search(r"\w+", parameter):
        return name[0]
    return "splat"


@cache
def _regex_for(pattern: str) -> re.Pattern[str]:
    """Compile a route pattern such as `/blog/:slug`, with a regex group for each parameter.

    `:slug` matches one segment, and `*` or `[...path]` several. The number of parameters is capped,
    and so is that of multi-segment ones, so that the regex cannot backtrack for long.
    """
    # Plain text and parameters alternate, and the text comes first.
    pieces = re.split(f"({_PARAMETER})", pattern.rstrip("/"))[: 2 * _MAX_PARAMETERS + 1]
    regex = re.escape(pieces[0])
    for parameter, text_after in zip(pieces[1::2], pieces[2::2], strict=True):
        may_span = regex.count("(.*)") < _MAX_SPANNING_PARAMETERS
        if not may_span or not re.search(_SPANS_SEGMENTS, parameter):
            regex += "([^/]+)"
        elif regex.endswith("/"):
            # `/docs/*` also matches `/docs`.
            regex = regex.removesuffix("/") + "(?:/(.*))?"
        else:
            regex += "(.*)"
        regex += re.escape(text_after)
    return re.compile(regex)
