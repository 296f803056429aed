"""Masks keys, tokens and passwords. Only known shapes count, so hashes and ids stay."""

import re
from functools import cache
from typing import Any

MASK = "[secret]"
_UPPER_BOUNDS = re.compile(r"(?<=,)\d+(?=\})|\(\?!\\w\)")

# A variable, a placeholder, or a port with an @ later in the address.
_NO_SECRET = re.compile(rb"\$[A-Z_]+|\$?[{(].*|<.*>|\*+|\[secret\]|\d{1,5}[/?#].*")

# Shapes that detect-secrets lacks, or of which it finds only the first line. A group is the secret part.
_FURTHER_SHAPES = (
    r"sk-[A-Za-z0-9_-]*?[A-Za-z0-9]{20}[A-Za-z0-9_-]*",
    r"sk-(?:proj|ant|or|svcacct|admin)-[A-Za-z0-9_-]{20,}",
    r"(?:github_pat|ngk|[rs]k_test|whsec)_[A-Za-z0-9_-]{22,}",
    r"(?:hf|npm|gsk|r8|gh[opusr])_[A-Za-z0-9]{30,}",
    r"(?:xai|pplx)-[A-Za-z0-9]{30,}",
    r"(?:AIza|ya29\.|GOCSPX-|xapp-\d-)[A-Za-z0-9_-]{24,}",
    r"-*BEGIN[A-Z0-9 ]{0,20} PRIVATE KEY(?: BLOCK)?-*(?:(?:[\s>]|\\[rn])+(?:[A-Za-z-]+: [^\n]*|[A-Za-z0-9+/=]{16,}))+"
    r"(?:(?:(?:[\s>]|\\[rn])+[A-Za-z0-9+/=]+){0,2}(?:[\s>]|\\[rn])*-*END[A-Z0-9 ]{0,20} PRIVATE KEY(?: BLOCK)?-*)?",
    r"[a-z0-9]://[^\s:/?#]*:([^\s/]+|[^\s@]+)@",
    r"(?i:authorization['\"]?: *['\"]?(?:bearer|basic|token)) +([A-Za-z0-9._~+/=-]{16,})",
    r"(?i:aws_?secret_?(?:access_?)?key)['\"]? *[=:] *['\"]?([A-Za-z0-9/+]{40})",
    r"(?i:password|passwd|; *pwd)=['\"]?([^\s;&'\"]+)",
)


def mask_secrets(text: str) -> tuple[str, int]:
    """The text, and how many secrets it held."""
    data = text.encode()
    spans = []
    for pattern, group in _patterns():
        for match in pattern.finditer(data):
            start, end = match.span(group)
            # "task-…" holds no "sk-…", and "$PASSWORD" only names one.
            inside_word = (
                not group and data[start - 1 : start].isalnum() and data[start - 2 : start - 1] != b"\\"
            )
            if not inside_word and not (group and _NO_SECRET.fullmatch(data, start, end)):
                spans.append((start, end))
    kept: list[bytes] = []
    at = 0
    for start, end in sorted(spans):
        if start >= at and not (kept and start == at):
            kept.append(data[at:start])
        at = max(at, end)
    return MASK.encode().join([*kept, data[at:]]).decode(errors="replace"), len(kept)


@cache
def _patterns() -> list[tuple[Any, int]]:
    """Run by RE2, in linear time. Python's own engine takes quadratic time on several of these rules."""
    import re2
    from detect_secrets.plugins import (
        aws,
        azure_storage_key,
        discord,
        github_token,
        gitlab_token,
        jwt,
        mailchimp,
        openai,
        pypi_token,
        sendgrid,
        slack,
        square_oauth,
        stripe,
        telegram_token,
    )

    rules = [
        *azure_storage_key.AzureStorageKeyDetector.denylist,
        *discord.DiscordBotTokenDetector.denylist,
        *github_token.GitHubTokenDetector.denylist,
        *gitlab_token.GitLabTokenDetector.denylist,
        *jwt.JwtTokenDetector.denylist,
        *mailchimp.MailchimpDetector.denylist,
        *openai.OpenAIDetector.denylist,
        *pypi_token.PypiTokenDetector.denylist,
        *sendgrid.SendGridDetector.denylist,
        *slack.SlackDetector.denylist,
        *square_oauth.SquareOAuthDetector.denylist,
        *stripe.StripeDetector.denylist,
    ]
    # A rule may match only a token's start, so the rest of the token goes with it, and its upper bounds can go.
    whole = [f"(?:{_UPPER_BOUNDS.sub('', rule.pattern)})[A-Za-z0-9_-]*" for rule in rules]
    # These two look like other words and ids but for their length.
    exact = [aws.AWSKeyDetector.denylist[0], *telegram_token.TelegramBotTokenDetector.denylist]
    whole += [rf"{rule.pattern}\b" for rule in exact]
    own = [re2.compile(shape.encode()) for shape in _FURTHER_SHAPES]
    return [(re2.compile(shape.encode()), 0) for shape in whole] + [(shape, shape.groups) for shape in own]
