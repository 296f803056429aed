"""The nouns that name a person by a tie to another, in English and Chinese."""

import re
from dataclasses import dataclass

from notegrove.language.text import UNSPACED, fold
from notegrove.language.wordlists import word_set


@dataclass(frozen=True)
class Kin:
    name: str
    relation: str | None
    """None for a tie that no relation expresses."""
    is_source: bool = False
    """The relative is the relation's source, as a parent is of `has_child`."""
    wider: str | None = None

    def may_be(self, other: "Kin") -> bool:
        """A daughter is a child, and no son."""
        return self.name in (other.name, other.wider) or self.wider == other.name


_OTHERS = """
    grandmother grandma gran granny nan nana, grandfather grandpa grandad granddad, aunt auntie, uncle, niece,
    nephew, grandson, granddaughter, mother-in-law, father-in-law, sister-in-law, brother-in-law,
    奶奶, 爷爷, 外婆 姥姥, 外公 姥爷, 婆婆, 公公, 孙子, 孙女, 岳母 丈母娘, 岳父 老丈人, 舅舅 舅, 姑姑 姑,
    姐夫, 妹夫, 嫂子, 弟媳, 侄子, 侄女
"""
_KIN = {
    Kin("mother", "has_child", True): "mother mum mom mam mummy mommy mama ma 妈 妈妈 母亲 老妈 娘 老娘",
    Kin("father", "has_child", True): "father dad daddy papa pa 爸 爸爸 父亲 老爸 爹 老爹",
    Kin("child", "has_child"): "child kid baby toddler eldest youngest 孩子 娃 宝宝 小孩",
    Kin("daughter", "has_child", wider="child"): "daughter 女儿 闺女 丫头",
    Kin("son", "has_child", wider="child"): "son 儿子",
    Kin("partner", "has_partner"): "partner spouse 爱人 对象 伴侣 老伴 老伴儿",
    Kin("wife", "has_partner", wider="partner"): "wife girlfriend gf fiancée fiancee missus "
    "老婆 妻子 媳妇 太太 女朋友 女友 未婚妻",
    Kin("husband", "has_partner", wider="partner"): "husband hubby boyfriend bf fiancé fiance "
    "老公 丈夫 先生 男朋友 男友 未婚夫",
    Kin("sister", "has_sibling"): "sister sis",
    Kin("brother", "has_sibling"): "brother bro",
    Kin("elder sister", "has_sibling", wider="sister"): "姐 姐姐",
    Kin("younger sister", "has_sibling", wider="sister"): "妹 妹妹",
    Kin("elder brother", "has_sibling", wider="brother"): "哥 哥哥",
    Kin("younger brother", "has_sibling", wider="brother"): "弟 弟弟",
    Kin("manager", "reports_to"): "manager boss supervisor 领导 老板 上司 主管 经理",
    **{Kin(words.split()[0], None): words for words in _OTHERS.split(",")},
}
_BY_WORD = {word: kin for kin, words in _KIN.items() for word in words.split()}
_WORDS = "|".join(sorted(_BY_WORD, key=len, reverse=True))
_ANY = re.compile(rf"(?<![a-z-])(?:{_WORDS})(?![a-z-])")
_OWNED = re.compile(rf"(?:.+'s |.+的|我们?家?|(?:my|our) )?(?:(?:big|little|older|younger|line) )?({_WORDS})")
_MINE = re.compile(r"(?:\b(?:my|our|me) (?:\w+ )?|(?:我们?|咱|俺)[家的]?)$")
_ANYONES = re.compile(
    r"(?:\b(?:an?|the|my|our|your|his|her|their|this|that|some|\w+'s) (?:\w+ )?|(?:[个位的]|[我你他她]们?家?))$"
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
# How far from a name the noun may stand that describes it.
_REACH = 40


def kin_of(name: str) -> Kin | None:
    """For "mum", "my mum" and "Ana's mum"."""
    match = _OWNED.fullmatch(fold(name))
    return _BY_WORD[match[1]] if match else None


def kin_beside(name: str, sentence: str, relation: str, is_source: bool) -> Kin | None:
    """What the sentence calls the named person, as one end of this relation: "sister" in "my sister Ines"."""
    folded = fold(sentence)
    start = folded.find(fold(name))
    gaps = [
        (min(abs(start - found.end()), abs(found.start() - start - len(name))), found.start(), kin)
        for found in _ANY.finditer(folded)
        if (kin := _BY_WORD[found.group()]).relation == relation and kin.is_source == is_source
    ]
    nearest = min(gaps, default=None)
    return nearest[2] if nearest and (start < 0 or nearest[0] <= _REACH) else None


def is_speakers_own(lead: str, words: str) -> bool:
    """From the text before the words: "my sister", or "Mum" with no owner at all."""
    folded = fold(lead)
    return bool(_MINE.search(folded) or _MINE.match(fold(words)[:1]) or not _ANYONES.search(folded))


def is_common_noun(lead: str, words: str) -> bool:
    """For a person or a pet: "a friend" and "my dog", but not "zeke" or "my friend zeke"."""
    if _UNSPACED.match(words):
        return lead.endswith(("个", "位", "只", "条")) or words in _CHINESE_NOUNS
    return words.islower() and bool(
        re.search(r"(?:\b(?:an?|the|my|our|your|his|her|their)|'s) $", fold(lead))
    )


_CHINESE_NOUNS = word_set("朋友 同事 同学 室友 邻居 闺蜜 客户 老师 学生 前任 房东 表哥 表姐 表弟 表妹")
