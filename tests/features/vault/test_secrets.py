"""Secrets are found, placeholders pass, and no secret is shown or stored."""

import pytest

import mnemo
from vaults import CHUNK, config, opaque

HEX, UPPER = "0123456789abcdef", "ABCDEFGHJKLMNPQRSTUVWXYZ234567"
KEY = "\n".join(opaque(64, str(line)) for line in range(3))
# Each secret, and the text that holds it.
SECRETS = [
    (opaque(36), "ghp_{}"),
    (opaque(36, alphabet=HEX), "`gho_{}`"),
    (opaque(82), "github_pat_{}"),
    (opaque(16, alphabet=UPPER), "id AKIA{}."),
    (opaque(20) + "/" + opaque(19, "y"), "aws_secret_access_key = {}"),
    (opaque(20), "```\nglpat-{}\n```"),
    (opaque(24), "xoxb-2841907365-5837261940-{}"),
    (opaque(24), "https://hooks.slack.com/services/T04K7/B09Q2/{}"),
    (opaque(24), "%% sk_live_{} %%"),
    (opaque(93), "sk-ant-api03-{}AA"),
    (opaque(80), '"sk-proj-{}"'),
    (opaque(35), "?key=AIza{}"),
    (opaque(34), "hf_{}"),
    (opaque(43), "eyJhbGciOiJIUzI1NiJ9.eyJ1c2VyIjoia2lsbiJ9.{}"),
    (opaque(43), "[in](https://example.org/in?jwt=eyJhbGciOiJIUzI1NiJ9.eyJ1c2VyIjoia2lsbiJ9.{})"),
    (opaque(36), "key \x1b[32mghp_{}\x1b[0m"),
    (opaque(18), "login --db-password {}"),
    (opaque(18), "curl -u admin:{} example.org"),
    (opaque(18), "mysql -h db -p{}"),
    (opaque(14), "postgres://kiln:{}@db.internal/x"),
    (opaque(32, alphabet=HEX), "**API key:** {}"),
    (opaque(20), 'DB_PASSWORD="{}"'),
    (opaque(20), "password:: {}"),
    (opaque(20), "clientSecretKey: {},"),
    ("w1KilnconfigInvalidBytes", 'apiKey: "{}",'),
    ("w1KilnconfigInvalidBytes", "The password: {}, as before."),
    (opaque(20), "| DB_PASS | {} |"),
    (opaque(20), "SECRET_KEY_BASE   = {}"),
    (opaque(14), "redis://:{}@cache"),
    (opaque(28), "Authorization: Basic {}"),
    (opaque(52), "gsk_{}"),
    (opaque(58, alphabet=UPPER), "AGE-SECRET-KEY-1{}"),
    (opaque(40), "Authorization: Bearer {}"),
    (KEY, "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n{}\n-----END OPENSSH PRIVATE KEY-----"),
    (
        KEY.replace("\n", "\\n"),
        '"private_key": "-----BEGIN ' + 'PRIVATE KEY-----\\n{}\\n-----END PRIVATE KEY-----"',
    ),
    (KEY, "-----BEGIN RSA " + "PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n{}\n"),
]
HARMLESS = [
    'login --password "$DB_PASSWORD_2024" --token your-token-here; docker run -u 1000:1000 mysql -p3306:3306',
    f"![QR](https://example.org/qr/eyJhbGciOiJIUzI1NiJ9.eyJ1c2VyIjoia2lsbiJ9.{opaque(43)})",
    "ghp_" + "x" * 36,
    "ghp_" + "0" * 36,
    "ghp_abcdefghijklmnopqrstuvwxyz0123456789",
    "AKIAIOSFODNN7" + "EXAMPLE",
    "sk-ant-api03-your-key-goes-here-0000000000000000000000",
    "api_key = YOUR_API_KEY_HERE and password: ${DB_PASSWORD} and token: <paste-it-here>",
    "password: correct-horse-battery, token: cl100k_base, secret: my-k8s-secret-v2",
    f"token: {opaque(40, alphabet=HEX)}, Token: 0x{opaque(40, alphabet=HEX)}, ?pageToken={opaque(16)}",
    "Request token: 7c9e6679-7425-40de-944b-e07fc1f90ae7, secret: k8s-prod-s3-v2-eu1, api_key: s3Config.v2ApiKey",
    "token = tokenizer2B.encode4(text)",
    "kiln.ConfigSecretKey: w1KilnconfigInvalidBytes,",
    "postgres://user:password@host/db and https://example.com:8080/@me",
    "The file starts with -----BEGIN RSA PRIVATE KEY----- and must stay private.",
    "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    f"commit {opaque(40, alphabet=HEX)}, sha256:{opaque(64, alphabet=HEX)}, token_hash: {opaque(64, alphabet=HEX)}",
    f"https://docs.example.com/d/{opaque(44)}/edit and 123e4567-e89b-12d3-a456-426614174000",
    f"![](data:image/png;base64,{opaque(300)}/AKIA{opaque(16, alphabet=UPPER)}{opaque(300, 'y')})",
]


@pytest.fixture
def vault(repo):
    return repo.commit(config("vault-sync") | {"Home.md": "# Home\n"})


@pytest.mark.slow
@pytest.mark.parametrize(("secret", "holder"), SECRETS, ids=[holder[:20] for _, holder in SECRETS])
def test_found_once_and_not_repeated(vault, secret, holder):
    vault.append("Home.md", f"\n{holder.format(secret)}\n").check().rejects("secret Home.md")
    said = "".join(
        vault.mnemo("check", "--format", style).out for style in ("text", "json", "github", "sarif")
    )
    assert not any(secret[start : start + 8] in said for start in range(len(secret) - 8))


@pytest.mark.parametrize("text", HARMLESS, ids=lambda text: text[:20])
def test_placeholders_and_hashes_pass(vault, text):
    vault.append("Home.md", f"\n{text}\n").check().is_clean()


@pytest.mark.parametrize(
    "path", [CHUNK, "Templates/T.md", "Map.canvas", ".env", ".obsidian/plugins/p/data.json"]
)
def test_any_text_file_of_the_vault(vault, path):
    vault.write({path: f'{{"k": "ghp_{opaque(36)}"}}'}).check().rejects(f"secret {path}:1")


def test_one_secret_for_another_is_new(vault):
    vault.commit({"Home.md": f"ghp_{opaque(36)}\n"}).append("Home.md", "More.\n").check().is_clean()
    vault.write({"Home.md": f"ghp_{opaque(36, 'y')}\n"}).check().rejects("secret")


def test_no_other_output_shows_it_and_the_cache_does_not_hold_it(vault):
    secret = opaque(36)
    token = f"ghp_{secret}"
    note = f"---\ntype: task\nstatus: {token}\n---\nIt is {token}, see [[{token}]] and [[Old]].\n\n## {token}\n\n> [!contradiction] {token}\n\n## Session Log\n\n### 2026-05-04\n- Used {token}.\n"
    vault.commit({"A.md": note, "Old.md": "Words.\n"}).edit("A.md", "Used", "Lost").move(
        "Old.md", "New.md"
    )
    page = vault.root.parent / "report.html"
    commands = [
        "validate-workspace",
        "fix",
        "graph",
        "vault read used lost",
        "style-check",
        f"report --output {page}",
    ]
    said = "".join(str(vault.mnemo(*command.split())) for command in commands)
    assert (
        "frozen-ledger" in said
        and "ghp_" not in said
        and secret not in said + page.read_text("utf-8")
    )
    (cache,) = (vault.root / ".git/mnemo").glob("cache-*")
    assert secret.lower().encode() not in cache.read_bytes().lower()


def test_a_finding_on_a_later_line_of_a_key_does_not_show_that_line(repo):
    last = KEY.split()[-1]
    repo.commit({"a.md": "# A\n"})
    repo.write({"a.md": "-----BEGIN RSA " + f"PRIVATE KEY-----\n{KEY.strip()} [a](gone.md)\n"})
    said = str(repo.mnemo("check", "--worktree"))
    assert "gone.md" in said and last[:12] not in said


@pytest.mark.parametrize("lead", ["", "x" * 70 + " "], ids=["whole", "where a line is cut"])
def test_outside_a_vault_no_output_shows_it_either(repo, tmp_path, lead):
    secret = opaque(36)
    line = f"[gas](gas.md?token={secret}) {lead}ghp_{secret}"
    doc = f"# A\n\n## 1. Fuel\n\n{line}\n\n## Changelog\n\n- Round 1: fuel\n  - {line}\n"
    config = '[workspace]\ndocs = ["*.md"]\n[style]\n'
    repo.commit({"mnemosyne.toml": config, "a.md": doc, "gas.md": "# Gas\n"})
    said = str(repo.ok("mv", "--dry-run", "gas.md", "wood.md"))
    repo.git("mv", "gas.md", "wood.md")
    commands = [f"check --format {style}" for style in ("text", "json", "github", "sarif")]
    commands += ["fix", "query 1", "query 1 --json", "graph", "report --output -"]
    summary = {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    said += "".join(str(repo.mnemo(*command.split(), env=summary)) for command in commands)
    said += (tmp_path / "summary").read_text("utf-8") + str(mnemo.check(repo.root))
    assert "broken-link" in said and "Fuel" in said
    assert not any(secret[start : start + 8] in said for start in range(len(secret) - 8))
