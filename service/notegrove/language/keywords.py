"""Keywords and names from a text alone, with no model."""

import re
from collections import Counter
from dataclasses import dataclass

from notegrove.language.prose import true_names
from notegrove.language.text import UNSPACED, distinct, fold, sentences, stem
from notegrove.language.wordlists import BASE_FORMS, MONTHS, NUMBER_WORDS, STOP_WORDS, WEEKDAYS, word_set

MOST_KEYWORDS = 6
MOST_NAMES = 8
READ_CHARACTERS = 4_000
LONGEST_FILLER = 120

# Common in talk of any subject, so they say nothing about this one.
_SMALL_TALK = frozenset(
    map(
        stem,
        word_set("""
            able absolutely actually ago agree ahead almost along already always amazing another anyone
            anything anyway around ask away awesome awful back bad beautiful become believe best better big
            bit bring busy bye call cannot check come congrats congratulations cool couple course day
            definitely different else end enjoy enough especially even evening ever every everyone everything
            exactly excited fantastic far feel find fine first free fun get give glad go gonna good goodbye
            gorgeous gotta great guess ha haha half happen happy hard hear hello help hey hi hold hope hour
            huge idea important incredible instead interesting keep kind know last lately later let like
            little long look lot love lovely luck make many matter may maybe mean mine moment month morning
            much need never new next nice night nope nothing now oh ok okay old one perfect person photo pic
            pick picture place please pretty probably put quite ready real really recently remember right said
            say second see seem share show since someone something sometimes soon sorry sound special start
            stay still stuff super sure take talk tell thank thing think though time today together tomorrow
            tonight totally try turn use usually wait wanna want way week well whole wish without woah
            wonderful wow yay yeah year yep yes yesterday yet
        """),
    )
)
_CHINESE_SMALL_TALK = word_set("""
    事情 东西 时候 问题 感觉 感到 觉得 知道 可以 需要 应该 可能 进行 开始 没有 谢谢 喜欢 希望 还有
    看看 打算 准备 大家 地方 有点 你好 好的 不错 起来 出来 记得 听说 不会 不能 就是 我会 我要 我们
    段时间 小时 改成 今天 昨天
""")
_NOT_NAMES = STOP_WORDS | {*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS), *NUMBER_WORDS}
# The word after one of these is probably a noun.
_BEFORE_NOUNS = word_set(
    "a an the my our your his her their its this that some of in on at for with from about new"
)
_NAME_TAGS = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
_TOKEN = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+(?:[-.'’_][^\W_{UNSPACED}]+)*(?:\+\+|#)?|\S")
_CHINESE = re.compile("[\u3400-\u9fff]")
_CALLED = re.compile(
    r"(?:名叫|叫做|名字是|名字叫|[猫狗它他她我]咪?叫)([\u3400-\u9fff]{2,3})(?![\u3400-\u9fff])"
)


@dataclass(frozen=True)
class Gist:
    keywords: list[str]
    names: list[str]
    maybe_names: list[str]
    """Words and pairs of words that are names only if the graph already knows them."""


def read_gist(text: str) -> Gist:
    reader = _Reader()
    for sentence in sentences(text[:READ_CHARACTERS]):
        reader.read(sentence)
    ranked = sorted(reader.weights, key=lambda key: -reader.weights[key])
    keywords = [reader.spellings[key] for key in ranked[:MOST_KEYWORDS]]
    names = true_names(distinct(reader.names)[: 5 * MOST_NAMES], text[:READ_CHARACTERS])
    return Gist(keywords, names[:MOST_NAMES], distinct(reader.maybe_names)[:40])


def has_topic(text: str) -> bool:
    """False for greetings, thanks and cheers."""
    return len(text) > LONGEST_FILLER or bool(read_gist(text).keywords)


def keyword_key(keyword: str) -> str:
    """What "Gardens" and "garden" share."""
    return " ".join(map(stem, fold(keyword).split()))


class _Reader:
    def __init__(self) -> None:
        self.weights: Counter[str] = Counter()
        self.spellings: dict[str, str] = {}
        self.names: list[str] = []
        self.maybe_names: list[str] = []

    def read(self, sentence: str) -> None:
        tokens = _TOKEN.findall(sentence)
        at = 0
        while at < len(tokens):
            end = at
            while end < len(tokens) and end - at < 4 and _is_capitalised(tokens[end], opens=end == 0):
                end += 1
                if _bare(tokens[end - 1]) != tokens[end - 1]:
                    break
            if end - at > 1 and _opens(tokens, at) and tokens[at].istitle() and not tokens[at + 1].istitle():
                end = at  # "Add FastAPI"
            if _CHINESE.match(tokens[at]):
                self._chinese(tokens[at])
            elif end > at and _is_name(tokens, at, end):
                self._name(_bare(" ".join(tokens[at:end])), addressed=_is_addressed(tokens, at, end))
                at = end - 1
            else:
                self._word(tokens, at)
            at += 1

    def _name(self, name: str, addressed: bool = False) -> None:
        if not addressed:
            self.names.append(name)
            self._weigh(name, 30)

    def _word(self, tokens: list[str], at: int) -> None:
        word = _bare(tokens[at])
        if not _is_telling(word):
            return
        low = fold(word)
        follows = fold(tokens[at - 1]) if at else ""
        verb_like = (
            low in BASE_FORMS
            or low.endswith(("ed", "ly", "ful", "ous"))
            or follows in ("to", "i", "we", "will")
        )
        noun_like = follows in _BEFORE_NOUNS or (
            at > 1 and fold(tokens[at - 2]) in _BEFORE_NOUNS and _is_telling(follows)
        )
        noun_like |= at == 0 and word[0].isupper()  # probably the subject
        self._weigh(low, (3 if verb_like else 20 if noun_like else 10) + min(len(low), 9))
        self.maybe_names.append(word)
        if at and _is_telling(tokens[at - 1]):
            self.maybe_names.append(f"{tokens[at - 1]} {word}")

    def _chinese(self, run: str) -> None:
        # Its dictionary takes a moment to load, and many users never need it.
        import rjieba

        for name in _CALLED.findall(run):
            self._name(name)
        # Left in, "猫叫" would be read as one word, a miaow.
        rest = _CALLED.sub(lambda called: called[0].removesuffix(called[1]).removesuffix("叫"), run)
        for word, tag in rjieba.tag(rest):
            if word in _CHINESE_SMALL_TALK:
                continue
            if tag in _NAME_TAGS and len(word) > 1:
                self._name(word)
            elif tag == "n" or (len(word) > 1 and tag in ("v", "vn", "l", "i", "j", "x")):
                self._weigh(word, (20 if tag in ("n", "vn") and len(word) > 1 else 8) + len(word))
                self.maybe_names.append(word)

    def _weigh(self, keyword: str, weight: int) -> None:
        if len(keyword) <= 60:
            key = keyword_key(keyword)
            self.weights[key] += weight
            self.spellings.setdefault(key, keyword)


def _bare(word: str) -> str:
    return word.removesuffix("'s").removesuffix("’s")


def _is_telling(word: str) -> bool:
    low = fold(word)
    return len(low) > 2 and low[0].isalpha() and low not in _NOT_NAMES and stem(low) not in _SMALL_TALK


def _is_capitalised(token: str, opens: bool) -> bool:
    low = fold(_bare(token))
    plain = low in _NOT_NAMES or len(token) > 40 or (opens and stem(low) in _SMALL_TALK)
    return token[0].isupper() and len(token) > 1 and not plain


def _opens(tokens: list[str], at: int) -> bool:
    """Also after a bullet, an emoji or a colon."""
    return not at or not (tokens[at - 1][0].isalpha() or tokens[at - 1] in ",，、@&")


def _is_name(tokens: list[str], at: int, end: int) -> bool:
    """A sentence's first word has a capital anyway, so it needs another sign."""
    if end - at == 1 and stem(fold(tokens[at])) in _SMALL_TALK:
        return False
    if not _opens(tokens, at):
        return True
    word, following = tokens[at], tokens[end] if end < len(tokens) else ""
    if word.endswith(("ed", "ing", "ly")) and len(word) > 5:
        return False
    acts = following in _PERSONAL_VERBS or bool(_CHINESE.match(following))
    return end - at > 1 or not word[1:].islower() or _bare(word) != word or acts


_PERSONAL_VERBS = word_set("""
    said says told asked thinks wants likes loves hates prefers lives works owns moved joined left met called wrote
    bought took takes went agreed decided reported fixed found leads married adopted started
""")


def _is_addressed(tokens: list[str], at: int, end: int) -> bool:
    before, after = fold(tokens[at - 1]) if at else "", tokens[end] if end < len(tokens) else "."
    return before in ("hey", "hi", "hello", "thanks", "bye") or (
        before == "," and after in ".!?" and end - at == 1 and tokens[:at].count(",") == 1
    )
