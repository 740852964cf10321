"""Changes to the configuration, and waivers, that make the gate see less."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

from mnemo.core.config.schema import GENERIC, Config, NoteType, Vault
from mnemo.core.index import extraction
from mnemo.core.index.change import Change
from mnemo.core.index.scope import DOC_ROLES, Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.facts import Waiver
from mnemo.core.model.findings import Place, Problem, stricter
from mnemo.core.model.wording import plural, shorten
from mnemo.core.rules import on_change
from mnemo.prose.waivers import MARKER

# The `kind` of the finding for a new amendment, which no configuration can silence.
AMENDMENT = "amendment"
_REVIEW = "make sure that a reviewer agrees"
_HINT = f"{_REVIEW}; this takes full effect once it is committed"
# The setting that gives a file each role, and what the role does.
_ROLES: dict[str, tuple[str, str]] = {
    Role.STORE: ("sidecar_path", "read as the store"),
    Role.VAULT: ("[vault]", "checked as part of a vault"),
    Role.CURATED: ("[vault]", "checked as a note"),
    Role.LOG: ("[vault]", "guarded as a log"),
    Role.LINKS: ("docs", "checked as a doc"),
    Role.SECTIONS: ("docs", "checked for § references"),
    Role.RELEASES: ("releases", "protected as release notes"),
    Role.DECISION: ("decisions", "read as a decision"),
    Role.CODE: ("code_refs", "scanned for citations"),
    Role.MENTIONS: ("mentions", "checked for stale mentions"),
    Role.SERIES: ("series", "read for the ids of a series"),
    Role.DIGEST: ("digests", "audited as a digest"),
    Role.STYLE: ("style", "checked for style"),
}

Weakening = tuple[tuple[str, ...], str]


@on_change
def policy_weakened(change: Change) -> Iterator[Problem]:
    old, new = change.old_config, change.new_config
    if not old.inputs.configured and not new.amendments:
        return
    if old.source == new.source and change.before.scope.key == change.after.scope.key:
        return
    if not new.inputs.configured:
        message = "the configuration is deleted, so only links are checked from now on"
        yield Problem(
            "policy-weakened", old.place()._replace(end=0), "configuration", message, _HINT
        )
        return
    weakenings = [*_severities(old, new), *_settings(old, new), *_coverage(change)]
    if old.inputs.configured:
        for words, message in weakenings:
            yield Problem(
                "policy-weakened",
                new.place(*words),
                " ".join(words),
                message,
                _HINT,
                parts=(message,),
            )
    for index, row in enumerate(new.amendments):
        if row not in old.amendments:
            yield Problem(
                "policy-weakened",
                new.place(*["[[ledger_amendment]]"] * (index + 1)),
                row.entry,
                f"a new amendment lets `{row.entry}` change: {shorten(row.reason)}",
                _REVIEW,
                kind=AMENDMENT,
                parts=row.items,
            )


def _severities(old: Config, new: Config) -> Iterator[Weakening]:
    lowered = defaultdict(list)
    # Turning a family on with a mild severity lowers nothing.
    unused = {
        "code": not old.inputs.code,
        "digests": not old.inputs.digests,
        "mentions": not old.inputs.mentions,
        "style": not old.inputs.style,
        "vaults": not (old.inputs.vault and new.inputs.vault),
    }
    for rule in (each for each in catalog.rule_ids() if not unused.get(catalog.rule(each).family)):
        was, now = old.severity(rule), new.severity(rule)
        if stricter(was, now) != now:
            group = catalog.rule(rule).group
            lowered[
                group if rule not in new.rules and group in new.groups else rule, was, now
            ].append(rule)
    for (key, was, now), rules in lowered.items():
        yield (key,), f"the severity of {', '.join(rules)} is lowered from {was} to {now}"


def _settings(old: Config, new: Config) -> Iterator[Weakening]:
    was, now = old.inputs, new.inputs
    if was.entry_prefix and was.entry_prefix != now.entry_prefix:
        yield (
            ("entry_id_prefix",),
            f"entries that start with `{was.entry_prefix}` are no longer recognised",
        )
    kept_titles = {title.casefold() for title in now.changelog_titles}
    for title in was.changelog_titles:
        if title.casefold() not in kept_titles:
            yield ("changelog_titles",), f"entries under `{title}` are no longer frozen"
    for word in now.external_prefixes:
        if word not in was.external_prefixes:
            yield ("external_", word), f"a § after `{word}` is no longer checked"
    for site in now.sites:
        if site.kind == GENERIC and site not in was.sites:
            yield ("[[sites]]",), f"new routes below `{site.pages or '.'}` may go unverified"
    for prefix in sorted({row.prefix for row in was.series} - {row.prefix for row in now.series}):
        yield ("[[series]]",), f"`{prefix}` ids are no longer checked"
    if was.code and was.default_doc and not now.default_doc:
        yield ("[workspace]",), "comments no longer cite a `default_doc`"
    if was.code and now.code and now.code.comment_only > was.code.comment_only:
        yield ("comment_only",), "only comments are scanned from now on"
    if was.decisions and now.decisions:
        if was.decisions.freeze > now.decisions.freeze:
            yield ("[decisions]",), "accepted decisions are no longer frozen"
        if was.decisions.prefix != now.decisions.prefix:
            yield (
                ("[decisions]", "prefix"),
                f"`{was.decisions.prefix}` numbers are no longer checked",
            )
    if was.style and now.style:
        limits = ("paragraph", "sentence", "section")
        if any(getattr(now.style, limit) > getattr(was.style, limit) for limit in limits):
            yield ("thresholds",), "a length limit is raised"
        for variant, _ in sorted(set(was.style.glossary) - set(now.style.glossary)):
            yield ("glossary",), f"`{variant}` is no longer a variant to avoid"
    if was.vault and now.vault and was.vault.preset == now.vault.preset:
        yield from _vault_settings(was.vault, now.vault)
    for index, row in enumerate(new.orphans):
        if row not in old.orphans:
            words = (*["[[orphan_ledger]]"] * (index + 1), row.to)
            yield words, f"a new row carries the dangling reference to `{row.to}`"


def _vault_settings(was: Vault, now: Vault) -> Iterator[Weakening]:
    if now.max_deletions > was.max_deletions:
        yield ("max_deletions",), f"{now.max_deletions} notes may now be deleted at once"
    if was.protect_raw > now.protect_raw:
        yield ("protect_raw",), "raw captures may now be deleted"
    if was.freeze_raw > now.freeze_raw:
        yield ("freeze_raw",), "raw sources may now be edited"
    for key in ("forbidden", "logs", "log_titles", *["raw"] * was.freeze_raw):
        for dropped in sorted(set(getattr(was, key)) - set(getattr(now, key))):
            yield ("[vault]", key), f"`{dropped}` is no longer in `vault.{key}`"
    types = {kind.name: kind for kind in now.types}
    for old in was.types:
        new = types.get(old.name)
        if new is None or _asks_less(old, new):
            yield ("[vault", old.name), f"less is asked of `{old.name}` notes"


def _asks_less(old: NoteType, new: NoteType) -> bool:
    keys = ("other_names", "paths", "required", "dates", "lists", "facts", "links", "order")
    allowed = dict(new.enums)
    return (
        old.protected > new.protected
        or any(set(getattr(old, key)) - set(getattr(new, key)) for key in keys)
        or any(key not in allowed or set(allowed[key]) - set(values) for key, values in old.enums)
    )


def _coverage(change: Change) -> Iterator[Weakening]:
    """The files that are still there, and that a check no longer reaches."""
    before, after = change.before, change.after
    if before.scope.key == after.scope.key:
        return
    dropped, purposes = defaultdict(list), _ROLES
    if vault := before.inputs.vault:
        held = {vault.preset: ("preset", f"held to {vault.title}'s rules")} if vault.package else {}
        purposes = dict(takewhile(lambda row: row[0] != Role.LINKS, _ROLES.items())) | held | _ROLES
    for old in sorted(before.snapshot.walk()):
        roles = before.roles(old)
        if roles and after.snapshot.is_file(new := change.new_path(old)):
            lost = roles - after.roles(new)
            if role := next((role for role in purposes if role in lost), None):
                dropped[role].append(after.show(new))
    for role, files in dropped.items():
        key, purpose = purposes[role]
        others = f" and {plural(len(files) - 1, 'other file')} are" if files[1:] else " is"
        yield (key,), f"{files[0]}{others} no longer {purpose}"
    tables = {
        Role.CODE: "code",
        Role.DIGEST: "digests",
        Role.DECISION: "decisions",
        Role.RELEASES: "releases",
    }
    for role, field in tables.items():
        if (
            role not in dropped
            and getattr(before.inputs, field)
            and not getattr(after.inputs, field)
        ):
            yield (_ROLES[role][0],), f"no file is {_ROLES[role][1]} any more"


@on_change
def new_waivers(change: Change) -> Iterator[Problem]:
    for path in change.paths:
        if now := _waivers(change.after, path):
            was = _waivers(change.before, change.old_path(path))
            spare = Counter(each.rule for each, _ in now) - Counter(each.rule for each, _ in was)
            known = Counter((each.rule, text) for each, text in was)
            # Of several for one rule, those beside new text come first.
            for waiver, text in sorted(now, key=lambda each: known[each[0].rule, each[1]]):
                if spare[waiver.rule] > 0 and _can_be_waived(waiver.rule):
                    spare[waiver.rule] -= 1
                    place = Place(path, waiver.start, waiver.start + len(text.partition(b"\n")[0]))
                    message = f"a new waiver turns {waiver.rule} off for this line and the next"
                    yield Problem("policy-weakened", place, waiver.rule, message, _REVIEW)


def _can_be_waived(rule: str) -> bool:
    return rule in catalog.rule_ids() and catalog.rule(rule).family != catalog.HISTORY_FAMILY


def _waivers(workspace: Workspace, path: str) -> list[tuple[Waiver, bytes]]:
    """Each with the lines that it covers."""
    roles, found = workspace.roles(path), set[Waiver]()
    if roles & DOC_ROLES:
        found.update(workspace.doc(path).waivers)
    elif roles & {Role.CODE, Role.MENTIONS} and MARKER in workspace.text(path):
        found.update(workspace.source(path).waivers if Role.CODE in roles else ())
        mentions = workspace.facts(extraction.MENTIONS, path) if Role.MENTIONS in roles else None
        found.update(w for w in (mentions.waivers if mentions else ()) if w.rule[:6] == "stale-")
    return [(each, workspace.text(path)[each.start : each.end]) for each in sorted(found)]
