"""The one table of features. Each builds only on those above it.

A row names the tables of the configuration, or the files, that call for its feature. The
feature's own `feature.py` declares all the rest.
"""

from mnemo.core.config.rust_mnemosyne import DEFAULT_PAGE, DEFAULT_STORE
from mnemo.core.feature import Feature, FeatureEntry, Features
from mnemo.prose.readers import READERS


def _links() -> Feature:
    from mnemo.features.links.feature import LinksFeature

    return LinksFeature()


def _sections() -> Feature:
    from mnemo.features.sections.feature import SectionsFeature

    return SectionsFeature()


def _decisions() -> Feature:
    from mnemo.features.decisions.feature import DecisionsFeature

    return DecisionsFeature()


def _citations() -> Feature:
    from mnemo.features.citations.feature import CitationsFeature

    return CitationsFeature()


def _ledger() -> Feature:
    from mnemo.features.ledger.feature import LedgerFeature

    return LedgerFeature()


def _mentions() -> Feature:
    from mnemo.features.mentions.feature import MentionsFeature

    return MentionsFeature()


def _store() -> Feature:
    from mnemo.features.store.feature import StoreFeature

    return StoreFeature()


def _digests() -> Feature:
    from mnemo.features.digests.feature import DigestsFeature

    return DigestsFeature()


def _style() -> Feature:
    from mnemo.features.style.feature import StyleFeature

    return StyleFeature()


def _policy() -> Feature:
    from mnemo.features.policy.feature import PolicyFeature

    return PolicyFeature()


def _vault() -> Feature:
    from mnemo.features.vault.feature import VaultFeature

    return VaultFeature()


FEATURES = Features(
    READERS,
    [
        FeatureEntry(_links),
        FeatureEntry(_sections),
        FeatureEntry(_decisions, tables=("decisions", "series")),
        FeatureEntry(_citations, tables=("code_refs",)),
        FeatureEntry(_ledger),
        FeatureEntry(_mentions, tables=("mentions",)),
        FeatureEntry(
            _store,
            tables=("atomic", "publishable_override_ledger"),
            files=(DEFAULT_STORE, DEFAULT_PAGE),
        ),
        FeatureEntry(_digests, tables=("digests",)),
        FeatureEntry(_style, tables=("style", "terminology")),
        FeatureEntry(_policy),
        FeatureEntry(_vault, tables=("vault",)),
    ],
)
