"""Finding credentials, and masking them.

Token formats come from detect-secrets, which is slow to import, so only text that holds an opaque
word loads it.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib import import_module
from itertools import chain, pairwise
from typing import NamedTuple

# Its other detectors go by entropy or loose keywords, and would report hashes and prose.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
}
# Formats that it lacks, or matches only in part.
_MORE_FORMATS = {
    "Anthropic API Key": rb"sk-ant-[a-z]+[0-9]{2}-[\w-]{32,}",
    "OpenAI Token": rb"sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{48})",
    "GitHub Token": rb"github_pat_\w{60,}",
    "Google API Key": rb"AIza[\w-]{35}",
    "Hugging Face Token": rb"hf_[A-Za-z0-9]{34,}",
    "npm Token": rb"npm_[A-Za-z0-9]{36}",
    "API Key": rb"(?:sk-or-v1-|gsk_|xai-|whsec_|pplx-)[A-Za-z0-9]{32,}",
    "Private Key": rb"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "JSON Web Token": rb"eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}",
}
_PRIVATE_KEY = (
    rb"(?:BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*|Private-Lines: [0-9]+)"
    rb"(?:[\s>]|\\n|[A-Za-z-]+: .*\n){1,200}+"
    rb"([A-Za-z0-9+/]{16,}+=*(?:(?:[\s>]|\\n){1,40}+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\n)*-)))*)"
)
# These run on lower-cased text. The sign may be YAML's, a shell's, Dataview's or a table's.
_ASSIGNMENT = (
    rb"(passw(?:or)?d|passphrase|_pass|secret(?:_key_base)?|token"
    rb"|(?:api|access|secret|private)[_ -]?key)"
    rb"[\"'`*]{0,3}+[ \t]{0,20}+(?:::?|=|\|)[*]{0,2}[ \t]*+[\"'`]?"
    rb"([^\s\"'`,;<>()\[\]{}|\\]{12,200}+)(?![(\[])"
)
_AUTHORIZATION = rb"(bearer|authorization: basic) ([\w.~+/=-]{20,}+)"
# Looking for these first is ten times as fast.
_TELLTALES = (
    (_ASSIGNMENT, (b"pass", b"secret", b"token", b"key")),
    (_AUTHORIZATION, (b"bearer ", b"basic ")),
)
_WORD_MARKS = bytes(c in b"-_" or bytes([c]).isalnum() for c in range(256))
_URL_PASSWORD = rb"://([^\s:/@]{0,100}+):([^\s/@]{6,200}+)@\w"
_NOT_ACCESS = rb"(?:page|next|continuation|sync|idempotency)[_ -]?\Z"
_IDENTIFIER = (
    rb"(?i)(?:0x)?(?:[0-9a-f]{40}|[0-9a-f]{64})|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
_PLACEHOLDER = (
    rb"(?i)example|your|redacted|placeholder|dummy|fake|sample|changeme|xxxxx|\.\.\.|\*\*\*"
    # The subject of the token that every JWT tutorial shows.
    rb"|\A[$%<{]|eyJzdWIiOiIxMjM0NTY3ODkw"
)
# Longer words are embedded images, not tokens.
_MAX_WORD = 4000
_CONTEXT = 120
_SHORTEST = len("://:secret@h")


class Secret(NamedTuple):
    # Its kind, and a fingerprint.
    name: str
    start: int
    end: int


def find_secrets(utf8: bytes) -> tuple[Secret, ...]:
    found: list[Secret] = []
    specific = sorted((*_private_keys(utf8), *_tokens(utf8)), key=lambda each: -each.end)
    ends = {each.end for each in specific}
    general = (each for each in _passwords(utf8) if each.end not in ends)
    for kind, start, end in sorted((*specific, *general), key=lambda each: each.start):
        if found and start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(end, found[-1].end))
        else:
            # Enough to tell two secrets apart, and too little to confirm a guess.
            fingerprint = hashlib.sha256(utf8[start:end]).hexdigest()[:4]
            found.append(Secret(f"{kind} {fingerprint}", start, end))
    return tuple(found)


def masked(utf8: bytes, secrets: Iterable[Secret], fill: bytes = b"*") -> bytes:
    """The text with every offset, line and column kept."""
    pieces, position = [], 0
    for _, start, end in secrets:
        pieces += [utf8[position:start], re.sub(rb"[^\s>\x80-\xff]", fill, utf8[start:end])]
        position = end
    return b"".join(pieces) + utf8[position:] if pieces else utf8


def without_secrets(utf8: bytes) -> tuple[bytes, tuple[Secret, ...]]:
    """For parsing: letters take a secret's place, since they are no markup."""
    secrets = find_secrets(utf8)
    return masked(utf8, secrets, b"x"), secrets


def may_hold_secret(utf8: bytes) -> bool:
    """It errs towards yes, and spares loading the token formats."""
    words = (word for word in re.findall(rb"[\w-]{20,}+", utf8) if _may_be_token(word))
    if any(re.search(rb"[0-9]|[A-Z]{12}", word) for word in words):
        return True
    return any(chain(_private_keys(utf8), _passwords(utf8)))


@lru_cache(maxsize=4096)
def redacted(text: str) -> str:
    """`text` as it may be shown. Call it before cutting a text, since half a token passes."""
    if len(text) < _SHORTEST:
        return text
    utf8 = text.encode(errors="surrogatepass")
    return masked(utf8, find_secrets(utf8)).decode(errors="surrogatepass")


def _private_keys(utf8: bytes) -> Iterator[Secret]:
    """A header with no key after it only talks about keys."""
    if b"PRIVATE KEY" in utf8 or b"Private-Lines" in utf8:
        for match in re.finditer(_PRIVATE_KEY, utf8):
            if not re.search(_PLACEHOLDER, match[1][:40]):
                yield Secret("Private Key", *match.span())


def _tokens(utf8: bytes) -> Iterator[Secret]:
    for window in _windows(utf8):
        for kind, pattern in _formats():
            for match in pattern.finditer(utf8, *window):
                # A long group is the token; a short one is only its prefix.
                start, end = match.span(int(pattern.groups > 0 and len(match[1] or b"") > 20))
                if _is_real(utf8, start, end):
                    rest = re.compile(rb"[\w-]*").match(utf8, end)
                    yield Secret(kind, start, rest.end() if rest else end)


def _windows(utf8: bytes) -> list[tuple[int, int]]:
    """The stretches around the words that may be part of a token."""
    windows: list[tuple[int, int]] = []
    has_long_word = b"\1" * 20 in utf8.translate(_WORD_MARKS)
    for word in re.finditer(rb"[\w-]{20,}+", utf8) if has_long_word else ():
        if _may_be_token(word[0]):
            start, end = max(0, word.start() - _CONTEXT), word.end() + _CONTEXT
            windows.append(
                (windows.pop()[0] if windows and windows[-1][1] >= start else start, end)
            )
    return windows


def _may_be_token(word: bytes) -> bool:
    is_hash = len(word) in (32, 40, 64) and re.fullmatch(rb"[0-9a-f]+", word)
    if is_hash or len(word) > _MAX_WORD:
        return False
    return bool(re.search(rb"[A-Za-z0-9]{20}", word)) or _is_opaque(word)


def _is_real(utf8: bytes, start: int, end: int) -> bool:
    """Not a placeholder, nor a chance match inside a longer word or encoded data."""
    before = utf8[max(0, start - 24) : start]
    if re.search(
        rb"(?<!\\)(?:[A-Za-z0-9]|[A-Za-z0-9+/]{20}[+/])\Z", before
    ) and not before.endswith(b"bot"):
        return False
    return not _is_placeholder(utf8[start:end], 16)


def _passwords(utf8: bytes) -> Iterator[Secret]:
    lowered = utf8.lower()
    patterns = (form for form, words in _TELLTALES if any(map(lowered.__contains__, words)))
    for match in (each for pattern in patterns for each in re.finditer(pattern, lowered)):
        start, value = match.start(2), utf8[match.start(2) : match.end(2)].rstrip(b".*")
        if _is_credential(lowered[max(0, match.start() - 14) : match.start()], match[1], value):
            yield Secret("Credential", start, start + len(value))
    for match in re.finditer(_URL_PASSWORD, utf8):
        user, password = match.groups()
        is_word = re.fullmatch(rb"(?i)[a-z_-]+|.*(?:pass|pwd).*", password) and not _is_opaque(
            password
        )
        if not is_word and password != user and not _is_placeholder(password, 6):
            yield Secret("Password in a URL", *match.span(2))


def _is_credential(qualifier: bytes, keyword: bytes, value: bytes) -> bool:
    # On its own, `token` also labels hashes and ids.
    is_vague = keyword in (b"token", b"secret") and not re.search(
        rb"(?:[_-]|access |api |client )\Z", qualifier
    )
    if re.search(_NOT_ACCESS, qualifier) or (is_vague and re.fullmatch(_IDENTIFIER, value)):
        return False
    is_address = re.search(rb"\A(?:[~.]?/|sha[0-9]+[:-])|://|\.[a-z]{2,4}\Z", value)
    is_name = max(map(len, re.split(rb"[-_.]", value))) < 10
    return _is_opaque(value) and not (is_address or is_name or _is_placeholder(value, 10))


def _is_opaque(word: bytes) -> bool:
    """Whether it flits between letters, digits and cases, as no name does."""
    changes = len(re.findall(rb"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])", word))
    return changes >= max(4, len(word) // 5) and bool(re.search(rb"[0-9]", word))


def _is_placeholder(value: bytes, least: int) -> bool:
    """Runs such as `0000` and `abcd` count for nothing."""
    steps = [second - first for first, second in pairwise(value)]
    telling = 2 + sum(not (a == b and a in (0, 1)) for a, b in pairwise(steps))
    return bool(re.search(_PLACEHOLDER, value)) or telling < least


@cache
def _formats() -> list[tuple[str, re.Pattern[bytes]]]:
    formats = [(kind, re.compile(pattern)) for kind, pattern in _MORE_FORMATS.items()]
    for module, name in _DETECTORS.items():
        detector = getattr(import_module(f"detect_secrets.plugins.{module}"), name)
        formats += (
            (detector.secret_type, re.compile(each.pattern.encode(), each.flags & ~re.UNICODE))
            for each in detector.denylist
        )
    return formats
