"""Tells what an answer adds from what it only repeats of the question."""

import re

from notegrove.language.text import terms

# "Which is older, Pia or Tom?" and "Did Pia move?" are rightly answered in their own words.
_OFFERS_ITS_ANSWER = re.compile(
    r"\bor\b|还是|[吗么][？?]?$|^\W*(?:am|is|are|was|were|do|does|did|has|have|had|[cw]ould|should|can|will)\b",
    re.IGNORECASE,
)
# Search leaves these out, but an answer turns on them.
_DECISIVE = re.compile(
    r"\W*(?:no|nor|not|\w+n['’]t|before|after|until|since|only|more|most|under|over|above|below|between|off)\W*",
    re.IGNORECASE,
)
_FEWEST_RESTATED = 2


def only_echoes(answer: str, question: str) -> bool:
    said = set(terms(answer))
    return bool(said) and said <= set(terms(question)) and not _OFFERS_ITS_ANSWER.search(question)


def without_restatement(answer: str, question: str) -> str:
    """For "When did Pia fix the boiler?", "Pia fixed the boiler on Monday." becomes "Monday"."""
    if _OFFERS_ITS_ANSWER.search(question):
        return answer
    asked, restated = set(terms(question)), set[str]()
    follows_asked_word = False
    for word in re.finditer(r"\S+", answer):
        said = set(terms(word[0]))
        if not said <= asked or _DECISIVE.fullmatch(word[0]):
            # "Norvo Labs" is one name, though the question has only its first half.
            splits_name = follows_asked_word and word[0][0].isupper()
            if len(restated) < _FEWEST_RESTATED or splits_name:
                return answer
            return answer[word.start() :].removesuffix(".")
        restated |= said
        follows_asked_word = bool(said) and word[0][0].isupper()
    return answer
