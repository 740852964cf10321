"""Each format and label that marks a secret, and each sign that a value is none."""

import pytest

from mnemo.core.model.secrets import find_secrets
from vaults import opaque

HEX = "0123456789abcdef"
VALUE = opaque(24)


def kinds(text):
    return [secret.name.rpartition(" ")[0] for secret in find_secrets(text.encode())]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"AccountKey={opaque(88)}", "Azure Storage Account access key"),
        (f"M{opaque(24)}.{opaque(6)}.{opaque(27, 'y')}", "Discord Bot Token"),
        (f"{opaque(32, alphabet=HEX)}-us12", "Mailchimp Access Key"),
        (f"sk-x{opaque(20)}T3BlbkFJ{opaque(20, 'y')}", "OpenAI Token"),
        (f"sk-svcacct-{opaque(40)}", "OpenAI Token"),
        (f"sk-admin-{opaque(40)}", "OpenAI Token"),
        (f"pypi-AgEIcHlwaS5vcmc{opaque(70)}", "PyPI Token"),
        (f"SG.{opaque(22)}.{opaque(43, 'y')}", "SendGrid API Key"),
        (f"sq0csp-{opaque(43)}", "Square OAuth Secret"),
        (f"/bot284190736:{opaque(35)}/send", "Telegram Bot Token"),
        (f"npm_{opaque(36)}", "npm Token"),
        (f"sk-or-v1-{opaque(32)}", "API Key"),
        (f"xai-{opaque(32)}", "API Key"),
        (f"whsec_{opaque(32)}", "API Key"),
        (f"pplx-{opaque(32)}", "API Key"),
        (f"Private-Lines: 1\n{opaque(64)}\n", "Private Key"),
        (f"passwd={VALUE}", "Credential"),
        (f"passphrase: {VALUE}", "Credential"),
        (f"access-key: {VALUE}", "Credential"),
        (f"private_key: {VALUE}", "Credential"),
        (f"access token: {opaque(40, alphabet=HEX)}", "Credential"),
        (f"api token: {opaque(40, alphabet=HEX)}", "Credential"),
        (f"client secret: {opaque(40, alphabet=HEX)}", "Credential"),
    ],
    ids=lambda value: value[:12],
)
def test_formats_and_labels(text, kind):
    assert kinds(text) == [kind]


@pytest.mark.parametrize("word", ["redacted", "placeholder", "dummy", "fake", "sample", "changeme"])
def test_a_value_that_says_it_is_made_up(word):
    assert kinds(f"password: {word}{VALUE}") == []


@pytest.mark.parametrize("word", ["next", "continuation", "sync", "idempotency"])
def test_a_token_that_grants_no_access(word):
    assert kinds(f"{word}_token: {VALUE}") == []


@pytest.mark.parametrize("form", ["~/{}", "./{}", "sha256:{}", "s3://{}", "{}.pem"])
def test_where_a_secret_is_kept(form):
    assert kinds("private_key: " + form.format(VALUE)) == []


@pytest.mark.parametrize("login", ["kiln:hunter", "kiln:my-pwd1", "kiln42x:kiln42x"])
def test_a_stand_in_for_a_url_s_password(login):
    assert kinds(f"postgres://{login}@db/x") == []
