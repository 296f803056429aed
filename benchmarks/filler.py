"""Invented notes, for filling a store."""

import random

WHO = [
    "Ana",
    "Ben",
    "Cleo",
    "Dara",
    "Emil",
    "Farid",
    "Greta",
    "Hugo",
    "Ines",
    "Jun",
    "Kofi",
    "Lena",
    "Mateo",
    "Noor",
]
DID = [
    "moved",
    "checked",
    "renamed",
    "ordered",
    "repaired",
    "cancelled",
    "reviewed",
    "painted",
    "sold",
    "tested",
]
KIND = [
    "old",
    "shared",
    "spare",
    "broken",
    "blue",
    "weekly",
    "private",
    "northern",
    "heavy",
    "quiet",
    "second",
]
WHAT = [
    "printer",
    "invoice",
    "kayak",
    "database",
    "garden",
    "contract",
    "piano",
    "router",
    "recipe",
    "van",
    "roof",
]
WHERE = [
    "Oslo",
    "Graz",
    "Porto",
    "Kyoto",
    "Lagos",
    "Quito",
    "Perth",
    "Turin",
    "Busan",
    "Leeds",
    "Cusco",
    "Tartu",
]


def sentence(chance: random.Random) -> str:
    who, did, kind, what, where = map(chance.choice, (WHO, DID, KIND, WHAT, WHERE))
    return f"{who} {did} the {kind} {what} in {where} for ticket {chance.randrange(10**6)}."
