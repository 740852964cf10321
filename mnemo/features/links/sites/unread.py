"""Wording the doubts that come of a setting or a plug-in which mnemo does not read."""

from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import Doubt, Unknown


def unread_setting(name: str, about: Unknown) -> Doubt:
    return Doubt(about, f"the setting `{name}`, which is not read, may add it")


def unread_plugin(name: str, about: Unknown) -> Doubt:
    return Doubt(about, f"the plug-in `{name}`, which is not read, may add it")


def plugin_list_doubts(settings: Settings, known: str, about: Unknown, *keys: str) -> list[Doubt]:
    """Return a doubt if the list at `keys` is computed, or has a name that `known` misses."""
    if settings.is_computed(*keys):
        return [unread_setting(".".join(keys), about)]
    return settings.plugin_doubts(known, about, *keys)
