"""The formats of the tokens that well-known services issue."""

import re
from functools import cache

# Formats that detect-secrets lacks, or matches only in part.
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


@cache
def token_formats() -> list[tuple[str, re.Pattern[bytes]]]:
    """List each kind of token with a pattern for it. The first call is slow.

    Of detect-secrets, only the detectors of fixed formats are used. Its others go by entropy or
    loose keywords, and would report hashes and prose.
    """
    from detect_secrets.plugins.aws import AWSKeyDetector
    from detect_secrets.plugins.azure_storage_key import AzureStorageKeyDetector
    from detect_secrets.plugins.discord import DiscordBotTokenDetector
    from detect_secrets.plugins.github_token import GitHubTokenDetector
    from detect_secrets.plugins.gitlab_token import GitLabTokenDetector
    from detect_secrets.plugins.mailchimp import MailchimpDetector
    from detect_secrets.plugins.openai import OpenAIDetector
    from detect_secrets.plugins.pypi_token import PypiTokenDetector
    from detect_secrets.plugins.sendgrid import SendGridDetector
    from detect_secrets.plugins.slack import SlackDetector
    from detect_secrets.plugins.square_oauth import SquareOAuthDetector
    from detect_secrets.plugins.stripe import StripeDetector
    from detect_secrets.plugins.telegram_token import TelegramBotTokenDetector

    detectors = (
        AWSKeyDetector(),
        AzureStorageKeyDetector(),
        DiscordBotTokenDetector(),
        GitHubTokenDetector(),
        GitLabTokenDetector(),
        MailchimpDetector(),
        OpenAIDetector(),
        PypiTokenDetector(),
        SendGridDetector(),
        SlackDetector(),
        SquareOAuthDetector(),
        StripeDetector(),
        TelegramBotTokenDetector(),
    )
    formats = [(kind, re.compile(pattern)) for kind, pattern in _MORE_FORMATS.items()]
    for detector in detectors:
        for pattern in detector.denylist:
            for_bytes = re.compile(pattern.pattern.encode(), pattern.flags & ~re.UNICODE)
            formats.append((detector.secret_type, for_bytes))
    return formats
