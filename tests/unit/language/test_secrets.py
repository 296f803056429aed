import random
from string import ascii_letters, digits

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.secrets import mask_secrets


def noise(length, letters=ascii_letters + digits):
    return "".join(random.Random(length).choices(letters, k=length))


SECRETS = [
    f"sk-proj-{noise(60)}_-{noise(40)}",
    f"sk-{noise(48)}",
    f"sk-ant-api03-{noise(93)}AA",
    f"ghp_{noise(36)}",
    f"github_pat_{noise(22)}_{noise(59)}",
    f"glpat-{noise(20)}",
    f"AKIA{noise(16).upper()}",
    f"AIza{noise(35)}",
    f"xoxb-{noise(12, digits)}-{noise(13, digits)}-{noise(24)}",
    f"sk_live_{noise(99)}",
    f"hf_{noise(34)}",
    f"eyJ{noise(30)}.eyJ{noise(60)}.{noise(43)}",
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{noise(70)}\n{noise(70)}\nAB==\n-----END OPENSSH PRIVATE KEY-----",
    f"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n{noise(64)}\n-----END RSA PRIVATE KEY-----",
    f"-----BEGIN PRIVATE KEY-----\n{noise(64)}",
]


@given(
    st.sampled_from(SECRETS),
    st.sampled_from(["", "Use ", "密钥是", "KEY=", '"', "`"]),
    st.sampled_from(["", " for the bot", "。", '"', ", ok"]),
)
def test_a_secret_goes_and_the_sentence_stays(secret, before, after):
    assert mask_secrets(before + secret + after) == (f"{before}[secret]{after}", 1)


@pytest.mark.parametrize("password", ["hunter2", "p@ss:w0rd!", "$ecret1", "pa/ss"])
@pytest.mark.parametrize(
    "address",
    [
        "postgres://app:{}@db.example:5432/shop",
        "redis://:{}@cache",
        "jdbc:postgresql://db/x?password={}&ssl=true",
    ],
)
def test_an_address_loses_only_its_password(address, password):
    assert mask_secrets(address.format(password)) == (address.format("[secret]"), 1)


@pytest.mark.parametrize(
    "text",
    [
        f"Reverted {noise(40, '0123456789abcdef')} and 550e8400-e29b-41d4-a716-446655440000",
        f"task-{noise(30)} is like sk-learn-style-estimators-and-pipelines",
        "postgres://app:${PASSWORD}@db and http://example.org:8080/a@b",
        "https://example.org:8080?to=a@b.org and ASIAPACIFICREGIONSALES",
        "The file starts with BEGIN RSA PRIVATE KEY and so on",
    ],
)
def test_hashes_ids_and_talk_of_secrets_stay(text):
    assert mask_secrets(text) == (text, 0)
