"""Finding credentials, and masking them.

Token formats come from detect-secrets, which is slow to import, so only text that holds an opaque
word loads it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mnemo.core.model.token_formats import token_formats

_PRIVATE_KEY = (
    # The header of a PEM, PGP or PuTTY key.
    rb"(?:BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*|Private-Lines: [0-9]+)"
    # Line breaks, real or escaped, a quotation's `>`, and fields such as `Proc-Type: 4`.
    rb"(?:[\s>]|\\n|[A-Za-z-]+: .*\n){1,200}+"
    # The key: long lines of base64, and a short one only just before the footer.
    rb"(?P<key>[A-Za-z0-9+/]{16,}+=*"
    rb"(?:(?:[\s>]|\\n){1,40}+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\n)*-)))*)"
)
# `db_password="..."` or `**api key:** ...`, in lower-cased text.
_ASSIGNMENT = (
    rb"(?P<keyword>passw(?:or)?d|passphrase|_pass|secret(?:_key_base)?|token"
    rb"|(?:api|access|secret|private)[_ -]?key)"
    # The sign may be YAML's, a shell's, Dataview's or a table's.
    rb"[\"'`*]{0,3}+[ \t]{0,20}+(?:::?|=|\|)[*]{0,2}[ \t]*+[\"'`]?"
    # A value that is called or indexed is code.
    rb"(?P<value>[^\s\"'`,;<>()\[\]{}|\\]{12,200}+)(?![(\[])"
)
_AUTHORIZATION = rb"(?P<keyword>bearer|authorization: basic) (?P<value>[\w.~+/=-]{20,}+)"
# `--password VALUE`, `curl -u user:VALUE` or `mysql -pVALUE`, in lower-cased text.
_OPTION = (
    rb"(?P<keyword>--[a-z-]{0,30}(?:password|token|secret|api-key) |(?:\s-u|--user) [\"']?[\w.@-]+:"
    rb"|mysql[^\n]{0,200}? -p)[\"']?(?P<value>[^\s\"'`,;<>()\[\]{}|\\]{12,200}+)"
)
# Each pattern, and words of which every match holds one. Seeking those first is ten times as fast.
_LABELLED_PATTERNS = (
    (_ASSIGNMENT, (b"pass", b"secret", b"token", b"key")),
    (_AUTHORIZATION, (b"bearer ", b"basic ")),
    (_OPTION, (b"password ", b"token ", b"secret ", b"api-key ", b"-u ", b"--user ", b"mysql")),
)
# `://user:password@host`
_URL_PASSWORD = rb"://([^\s:/@]{0,100}+):([^\s/@]{6,200}+)@\w"
# A password that is only a word, or that calls itself one: `hunter`, `my-pass1`.
_WORDLIKE_PASSWORD = rb"(?i)[a-z_-]+|.*(?:pass|pwd).*"

# What stands before `token` in one that grants no access, such as `pageToken`.
_HARMLESS_QUALIFIER = rb"(?:page|next|continuation|sync|idempotency)[_ -]?\Z"
# What stands before `token` or `secret` in one that does, such as `client secret`.
_ACCESS_QUALIFIER = rb"(?:[_-]|access |api |client )\Z"
_QUALIFIER_BYTES = 14
_HASH_OR_UUID = (
    rb"(?i)(?:0x)?(?:[0-9a-f]{40}|[0-9a-f]{64})|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
# Where a secret is kept, or its digest: `~/keys/a`, `sha256:...`, a URL, `key.pem`.
_ADDRESS = rb"\A(?:[~.]?/|sha[0-9]+[:-])|://|\.[a-z]{2,4}\Z"
# A value whose parts are all shorter than this is a name, such as `k8s-prod-s3-v2`.
_LONG_PART = 10
_PLACEHOLDER = (
    rb"(?i)example|your|redacted|placeholder|dummy|fake|sample|changeme|xxxxx|\.\.\.|\*\*\*"
    # A variable, and the subject of the token that every JWT tutorial shows.
    rb"|\A[$%<{]|eyJzdWIiOiIxMjM0NTY3ODkw"
)
# `SecretKey: w1ConfigBytes,` is code: a label and an unquoted value, both words in camel case.
_CAMEL_CASE_LABEL = rb"[a-z][A-Z][a-z]+ ?[:=] ?\Z"
_VARIABLE = rb"[a-z]+[0-9]*(?:[A-Z][a-z]{2,}[0-9]*)+[,;)]"
_CHANGE_OF_CHARACTER_CLASS = rb"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])"

_LONG_WORD = rb"[\w-]{20,}+"
# A table that turns each byte of a word into `w`. With it, ruling out a long word needs no regex.
_WORDS_AS_W = re.sub(rb"[\w-]", b"w", bytes(range(256)))
_LONG_WORD_AS_W = b"w" * 20
# Longer words are embedded images, not tokens.
_MAX_WORD = 4000
# The lengths of MD5, SHA-1 and SHA-256 in hexadecimal.
_HASH_LENGTHS = (32, 40, 64)
# How far a token may reach beyond its long word.
_CONTEXT = 120
_MAX_PREFIX = 20
# The text before a match that starts inside a word or inside base64. A `\n` is not a word.
_ENDS_INSIDE_WORD = rb"(?<!\\)(?:[A-Za-z0-9]|[A-Za-z0-9+/]{20}[+/])\Z"
# `![alt](https://host/a?jwt=` or `<img src="https://host/`, as in a clipped page.
_ENDS_IN_IMAGE_URL = rb"(?:!\[[^\]]*\]\(|<img [^>]*src=[\"'])https://[^\s)\"']*(?:/|jwt=)\Z"
_MAX_IMAGE_START = 500
_TERMINAL_CODE = rb"\x1b\[[0-9;]*[A-Za-z]"
# All but white space, a quotation's `>` and the bytes of wider characters.
_MASKABLE = rb"[^\s>\x80-\xff]"
_SHORTEST = len("://:secret@h")


class Secret(NamedTuple):
    # Its kind, and a fingerprint.
    name: str
    start: int
    end: int


def find_secrets(utf8: bytes) -> tuple[Secret, ...]:
    """Return the credentials in a text, in order. Those that overlap are joined into one."""
    secrets: list[Secret] = []
    for kind, start, end in _candidates(utf8):
        if secrets and start < secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(end, secrets[-1].end))
        else:
            import hashlib

            # Enough to tell two secrets apart, and too little to confirm a guess.
            fingerprint = hashlib.sha256(utf8[start:end]).hexdigest()[:4]
            secrets.append(Secret(f"{kind} {fingerprint}", start, end))
    return tuple(secrets)


def _candidates(utf8: bytes) -> list[Secret]:
    """List every possible secret in a text, sorted by start. They may overlap.

    Of those that start together, keys and tokens of a known format come first, the longest first. A
    password that ends where one of those does is the same secret, and is left out.
    """
    if b"\x1b[" in utf8:
        # The last letter of a colour code would make what follows look like the rest of a word.
        utf8 = re.sub(_TERMINAL_CODE, lambda code: b" " * len(code[0]), utf8)
    candidates = [*_private_keys(utf8), *_tokens(utf8)]
    candidates.sort(key=lambda secret: secret.end, reverse=True)
    known_ends = {secret.end for secret in candidates}
    for password in _passwords(utf8):
        if password.end not in known_ends:
            candidates.append(password)
    return sorted(candidates, key=lambda secret: secret.start)


def masked(utf8: bytes, secrets: Iterable[Secret], fill: bytes = b"*") -> bytes:
    """Return the text with `fill` over its secrets. Every offset, line and column is kept."""
    pieces = []
    position = 0
    for _, start, end in secrets:
        pieces.append(utf8[position:start])
        pieces.append(re.sub(_MASKABLE, fill, utf8[start:end]))
        position = end
    if not pieces:
        return utf8
    return b"".join(pieces) + utf8[position:]


def without_secrets(utf8: bytes) -> tuple[bytes, tuple[Secret, ...]]:
    """Return the text masked for parsing, and its secrets. The mask is `x`, since `*` is markup."""
    secrets = find_secrets(utf8)
    return masked(utf8, secrets, b"x"), secrets


def may_hold_secret(utf8: bytes) -> bool:
    """Tell, without loading the token formats, whether a text may hold a secret. It errs to yes."""
    for word in re.findall(_LONG_WORD, utf8):
        # With no digit and no long run of capitals, it is a name in camel case.
        if _may_be_token(word) and re.search(rb"[0-9]|[A-Z]{12}", word):
            return True
    return any(_private_keys(utf8)) or any(_passwords(utf8))


@lru_cache(maxsize=4096)
def redacted(text: str) -> str:
    """Return `text` with its credentials masked, so that it may be shown.

    Call it before cutting a text, since half a token is not recognised.
    """
    if len(text) < _SHORTEST:
        return text
    utf8 = text.encode(errors="surrogatepass")
    return masked(utf8, find_secrets(utf8)).decode(errors="surrogatepass")


def with_keys_masked(utf8: bytes) -> bytes:
    """Return a text with its private keys masked. No other secret runs over many lines."""
    return masked(utf8, _private_keys(utf8))


def redacted_line(line: str, line_above: str) -> str:
    """Return a line of such a text with its credentials masked, whose label may stand above it."""
    return redacted(f"{line_above[-_CONTEXT:]}\n{line}").rpartition("\n")[2]


def _private_keys(utf8: bytes) -> Iterator[Secret]:
    """Yield the private keys in a text. A header with no key after it only talks about keys."""
    if b"PRIVATE KEY" not in utf8 and b"Private-Lines" not in utf8:
        return
    for match in re.finditer(_PRIVATE_KEY, utf8):
        # Further into a long key, a placeholder's word would turn up by chance.
        opening = match["key"][:40]
        if not re.search(_PLACEHOLDER, opening):
            yield Secret("Private Key", *match.span())


def _tokens(utf8: bytes) -> Iterator[Secret]:
    """Yield the tokens that have the format of a known service, each to the end of its word."""
    for window_start, window_end in _token_windows(utf8):
        for kind, pattern in token_formats():
            for match in pattern.finditer(utf8, window_start, window_end):
                start, end = _token_span(match)
                if _is_real_token(utf8, start, end) and not _signs_an_image(utf8, start):
                    yield Secret(kind, start, _word_end(utf8, end))


def _token_span(match: re.Match[bytes]) -> tuple[int, int]:
    """Return the span of the token in a match of a service's token pattern.

    Some patterns capture the token in group 1, and others only a short prefix such as `ghp`. So the
    group is used if it is long, and otherwise the whole match.
    """
    if match.re.groups and match[1] and len(match[1]) > _MAX_PREFIX:
        return match.span(1)
    return match.span()


def _word_end(utf8: bytes, offset: int) -> int:
    """Return the offset at which the run of letters, digits, `_` and `-` at `offset` ends."""
    if rest := re.compile(rb"[\w-]+").match(utf8, offset):
        return rest.end()
    return offset


def _token_windows(utf8: bytes) -> list[tuple[int, int]]:
    """List the spans of text that are worth searching for tokens: those around long, odd words.

    Spans that touch are joined. Most texts have none, and so never load the token patterns.
    """
    # With each byte of a word turned into `w`, a substring test rules out long words quickly.
    if _LONG_WORD_AS_W not in utf8.translate(_WORDS_AS_W):
        return []
    windows: list[tuple[int, int]] = []
    previous_end = -1
    for word in re.finditer(_LONG_WORD, utf8):
        if not _may_be_token(word[0]):
            continue
        start = max(0, word.start() - _CONTEXT)
        if start <= previous_end:
            start, _ = windows.pop()
        end = word.end() + _CONTEXT
        windows.append((start, end))
        previous_end = end
    return windows


def _may_be_token(word: bytes) -> bool:
    """Tell whether a long word may be a token, and is no hash, image or `chain-of-words`."""
    is_hash = len(word) in _HASH_LENGTHS and re.fullmatch(rb"[0-9a-f]+", word)
    if is_hash or len(word) > _MAX_WORD:
        return False
    return bool(re.search(rb"[A-Za-z0-9]{20}", word)) or _looks_random(word)


def _is_real_token(utf8: bytes, start: int, end: int) -> bool:
    """Tell whether a match is neither a placeholder, nor a chance part of a word or of base64."""
    before = utf8[max(0, start - 24) : start]
    # Telegram's addresses put the token right after `bot`.
    if re.search(_ENDS_INSIDE_WORD, before) and not before.endswith(b"bot"):
        return False
    return not _is_placeholder(utf8[start:end], min_length=16)


def _signs_an_image(utf8: bytes, start: int) -> bool:
    """Tell whether the token at `start` is a JWT in an image's URL, which opens only that image."""
    before = utf8[max(0, start - _MAX_IMAGE_START) : start]
    return utf8.startswith(b"eyJ", start) and bool(re.search(_ENDS_IN_IMAGE_URL, before))


def _passwords(utf8: bytes) -> Iterator[Secret]:
    """Yield the secrets that only their context gives away: after a label, or inside a URL."""
    yield from _labelled_credentials(utf8)
    yield from _url_passwords(utf8)


def _labelled_credentials(utf8: bytes) -> Iterator[Secret]:
    """Yield the values that follow a label such as `password:` or `Bearer`."""
    lowered = utf8.lower()
    for pattern, words in _LABELLED_PATTERNS:
        if not any(word in lowered for word in words):
            continue
        for match in re.finditer(pattern, lowered):
            start, end = match.span("value")
            # A full stop or emphasis after the value is not part of it.
            value = utf8[start:end].rstrip(b".*")
            qualifier = lowered[max(0, match.start() - _QUALIFIER_BYTES) : match.start()]
            if _is_credential(qualifier, match["keyword"], value) and not _is_variable(utf8, start):
                yield Secret("Credential", start, start + len(value))


def _is_variable(utf8: bytes, start: int) -> bool:
    """Tell whether the labelled value at `start` is the name of a variable in code."""
    label = utf8[max(0, start - _MAX_PREFIX) : start]
    return bool(re.search(_CAMEL_CASE_LABEL, label) and re.compile(_VARIABLE).match(utf8, start))


def _url_passwords(utf8: bytes) -> Iterator[Secret]:
    """Yield the passwords in URLs, but for stand-ins such as `user:password@host`."""
    for match in re.finditer(_URL_PASSWORD, utf8):
        user, password = match.groups()
        if re.fullmatch(_WORDLIKE_PASSWORD, password) and not _looks_random(password):
            continue
        if password != user and not _is_placeholder(password, min_length=6):
            yield Secret("Password in a URL", *match.span(2))


def _is_credential(qualifier: bytes, keyword: bytes, value: bytes) -> bool:
    """Tell whether a labelled value is a credential.

    In `access token: abc`, the qualifier is `access `, the keyword `token` and the value `abc`.
    """
    if re.search(_HARMLESS_QUALIFIER, qualifier):
        return False
    # On their own, these words also label hashes and ids.
    is_vague = keyword.strip(b"- ") in (b"token", b"secret") and not re.search(
        _ACCESS_QUALIFIER, qualifier
    )
    if is_vague and re.fullmatch(_HASH_OR_UUID, value):
        return False
    # A path, URL or digest only says where a secret is kept, or identifies it.
    if re.search(_ADDRESS, value):
        return False
    # A value made only of short parts is a name, such as `k8s-prod-s3-v2`.
    parts = re.split(rb"[-_.]", value)
    if max(map(len, parts)) < _LONG_PART:
        return False
    return _looks_random(value) and not _is_placeholder(value, min_length=10)


def _looks_random(word: bytes) -> bool:
    """Tell whether a word has a digit, and changes between cases and digits as no name does."""
    changes = len(re.findall(_CHANGE_OF_CHARACTER_CLASS, word))
    return changes >= max(4, len(word) // 5) and bool(re.search(rb"[0-9]", word))


def _is_placeholder(value: bytes, min_length: int) -> bool:
    """Tell whether a value is made up: it says so, as `your-key` does, or it is too short.

    A run such as `0000` or `abcd` counts as two characters, however long it is.
    """
    if re.search(_PLACEHOLDER, value):
        return True
    steps = [second - first for first, second in pairwise(value)]
    length = 2
    for previous_step, step in pairwise(steps):
        continues_run = step == previous_step and step in (0, 1)
        if not continues_run:
            length += 1
    return length < min_length
