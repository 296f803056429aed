"""Contractions, lead-ins and small words that are harmless only in a certain place."""

import re

from notegrove.language.paraphrase.grammar import TIME_PATTERN, Tokens
from notegrove.language.paraphrase.vocabulary import CHINESE_VERBS, FINISHED_ACTS, PAST_FORMS, VERBS, WORDS


def _any_of(words: frozenset[str]) -> str:
    return (
        "(?:"
        + "|".join(re.escape(word.replace("_", " ")) for word in sorted(words, key=_longest_first))
        + ")"
    )


def _longest_first(word: str) -> tuple[int, str]:
    return -len(word), word


def _compile(steps: list[tuple[str, str]]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in steps]


_PRONOUN = r"\b(he|she|it|that|there|here|what|who|where)"
_START = r"(?:^|(?<=[.!?;。]))\s?"
_PHRASING = _compile(
    [
        (r"\bcan't\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|should|could|would|must|need)n'?t\b", r"\1 not"),
        (r"\blet's\b", "let us"),
        (r"(?<=\w)'ll\b", " will"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ve\b", " have"),
        (r"\bi'm\b", "i am"),
        (r"(?<=\w)'d (?=like|love|rather|prefer|be\b)", " would "),
        (r"(?<=\w)'d (?=better|been|already)", " had "),
        (r"(?<=\w)'s (?=been\b|got\b|already \w+ed\b)", " has "),
        (_PRONOUN + r"'s\b", r"\1 is"),
        (r"(?<=\w)'s (?=(?:an?|the|not|in|on|at|from|going|allergic|due|off|out)\b(?!-))", " is "),
        (r"(?<=[a-z]s)'(?= [a-z])", "'s"),
        (r"\b(dr|mr|mrs|ms|prof|st|approx|dept|vs|etc|inc|ltd|ave|apt|tue|tues|thu|thurs|fri|mon)\.", r"\1"),
        (r"\b(?:no\.|number) ?(?=\d)", "#"),
        (r"\b(room|ticket|issue|pr|order|invoice|bug|flight|request|gate|build) #(?=\d)", r"\1 "),
        (r"\bu\.([sk])\.", r"u\1"),
        (r"\bw/(?= )", "with"),
        (r"(?<![一二三四五六七八九得了])十分(?![钟之,.。]|$)", "很"),
        (r"(?<![不也])就是(?!说)", "是"),
        (r"\b(on|every|next|last|this|by|until) (wed|sat|sun)\b", r"\1 \2_day"),
        (r"(?<=[a-z])/(?=(?:month|year|week|day|hour|night|person)\b)|(?<=\d)/(?=[a-z]{3})", " per "),
        (rf"{_START}(?:{_any_of(WORDS['lead-ins'])}(?: that\b ?| ?[,:—] ?|(?: -)? )){{1,3}}(?=\S)", " "),
        (rf"{_START}(?:{_any_of(WORDS['lead-ins before a pause'])}(?: that |,? ?[,:—] ?)){{1,3}}", " "),
        (rf"{_START}(?:{_any_of(WORDS['chinese lead-ins'])}[啊哈呀]?[,:]?){{1,3}}", " "),
        (rf"{_START}(?:{_any_of(WORDS['chinese lead-ins before a pause'])}[,:]){{1,3}}", " "),
        (rf", ?{_any_of(WORDS['asides'])} ?(?=[,.!]|$)", ""),
        # "No, Ann came" is not "No Ann came".
        (r"(\bno|\bnot|不|没|别) ?[,.。!](?=.)", r"\1 pause_ "),
        (r", (said|says|thinks|thought)\b", r" pause_ \1"),
    ]
)

_MEASURE = _any_of(WORDS["measure words"])
_TIME = TIME_PATTERN
_CHINESE_VERB = _any_of(CHINESE_VERBS)
_UNIT = "(?:minutes|seconds|days?|weeks?|months?|years?)"
# These see tokens with one space on either side of each.
_FILLER = _compile(
    [
        (r" an(?= )", " a"),
        (r" a (few|little)(?= )", r" a_\1"),
        (r" the number of(?= )", " the_number of"),
        (r" a(?= (?:is|was|and|or|to|has|in|on|at|for) )", " a_"),
        (r"(?<! not) (?:actually|basically|um|uh|please|kindly)(?= )", ""),
        (r" (am|is|are) currently(?= )", r" \1"),
        (r"(?<! not) currently(?= [a-z]+s )", ""),
        (
            r" (said|says|thinks?|thought|knows?|believes?|mentioned|confirmed|told \S+) that(?= \S+ \S)",
            r" \1",
        ),
        (r" (has|have) got(?= (?:a|\d+) )", r" \1"),
        (
            rf" (?:has|have)(?: already)?( been)?(?= {_any_of(FINISHED_ACTS)} (?!(?:\S+ ){{0,8}}(?:since|for \d)))",
            r"\1",
        ),
        (rf"(?<! has)(?<! have)(?<! had)(?<! not)(?<! never) been(?= {_any_of(FINISHED_ACTS)} )", " was"),
        (rf" (?:were|got)(?= {_any_of(PAST_FORMS)} )", " was"),
        (rf" (?:am|is|are) going to(?= (?:be|{_any_of(frozenset(VERBS))}) )", " will"),
        (r" (do|does) not have (?:any|a)(?= )", r" \1 not have"),
        (r" has no(?= (?!longer))", " does not have"),
        (r" have no(?= (?!longer))", " do not have"),
        (r" (is|are) not any(?= )", r" \1 no"),
        (
            r" (?:does|do) not((?: [^ .,]+){1,8}) (?:anymore|any more|any longer)(?= [.,]|\s$)",
            r" no_longer\1",
        ),
        (r" (is|are|am) not((?: [^ .,]+){1,8}) (?:anymore|any longer)(?= [.,]|\s$)", r" \1 no_longer\2"),
        (r" no longer (\S{3,}?)s?(?= )", r" no_longer \1"),
        (r" (\d+) years (?:old|of age)(?= )", r" \1 years old"),
        (r" (is|am|are) (\d\d?) years old(?= )", r" \1 \2"),
        (
            r" (dollars|euros|pounds|times|once|twice|minutes|days) (?:a|every|each)"
            r"(?= (?:day|week|month|year|night|hour) )",
            r" \1 per",
        ),
        (r"( (?:weighs?|weighed|gained) \S+) pounds(?= )", r"\1 lb"),
        (r" a hour(?= )", " 60 minutes"),
        (rf" a(?= {_UNIT} )", " 1"),
        (r" (?:around|circa)(?= \d)", " about"),
        (r"( [a-z]+day) (morning|afternoon|evening|night)s(?= )", r"\1s \2"),
        (r" (?:on )?(mon|tues|wednes|thurs|fri|satur|sun)days(?= )", r" every \1day"),
        (
            rf" (next|last|this|every|each)"
            rf" ({_TIME}|week|month|year|day|weekend|quarter|night|weekday|summer|winter)(?= )",
            r" \1_\2",
        ),
        (r" (上周|下周|本周|每周) ([a-z]+day)(?= )", r" \1_\2"),
        (r" ([去今明每前]年) ([春夏秋冬]天|年底)(?= )", r" \1_\2"),
        (r" each_", " every_"),
        (rf" (?:on|at|in|在|于)(?: the(?= (?:morning|afternoon|evening) ))?(?= {_TIME} )", ""),
        (
            rf" (?:will be|is (?:scheduled|set|planned) for|is scheduled|takes place|will take place|is held)"
            rf"(?= {_TIME} )",
            " is",
        ),
        (rf" (?:定|安排)(?= {_TIME} )", ""),
        (r" (?:在|于)(?= (?:在|于) )", ""),
        (rf" 是(?= {_TIME} )", ""),
        (r" (?:啊|呀|啦|哦|噢|哈|嘛|哟|呗|嗯|喔)(?= [.,]|\s$)", ""),
        (r"((?: [^ .,]+){5}) 呢(?= \. |\s$)", r"\1"),
        (rf" 正在(?= {_CHINESE_VERB} )", " 在"),
        (r" 除非((?: [^ .]+){1,30}) 否则(?= )", r" 除非\1 ,"),
        (r" (先(?: [^ .]+){1,20}) 再(?= )", r" \1 然后"),
        (r" (?:其实|请你|请)(?= (?:把|将|不|在|记|帮|别|于|@))| 其实(?= )", ""),
        (rf"^ 请(?= {_CHINESE_VERB} )", ""),
        (rf"( {_CHINESE_VERB}(?: 了)?) 1 下(?= )", r"\1"),
        (r"( (?:了|有|是|买|养))(?= (?:个|只|辆|本|台|名|位|张|条|部) )", r"\1 1"),
        (rf"( (?:\d+|这|那|每|几)) {_MEASURE}(?= [^.,\d])", r"\1 个"),
        (r"(?<! 改)(?<! 调)(?<! 设)(?<! 变) 为(?= [\d@])", " 是"),
        (r"( 每\S*(?: [^ .,]+){0,5}) 都(?= (?!不|没))", r"\1"),
        (r" 是 1 个(?= )", " 是"),
        (r" (这|那|每) 1 个(?= )", r" \1 个"),
        (r"( \d[\d.]*) (?:块 钱|元 钱|块(?= [.,]|\s$)|元 人民币)", r"\1 元"),
        (r"( \d+) 个(?= (?:人|周|minutes) )", r"\1"),
        (r" 将(?= (?:[^ .,]+ ){1,10}(?:了|给|到|成|为|改成|改到) )(?!(?:" + _TIME + "|会|要|去) )", " 把"),
        (r" 因为((?: [^ .]+){1,30}) 所以(?= )", r" 因为\1 ,"),
        (r" 虽然((?: [^ .]+){1,30}) 但是(?= )", r"\1 但是"),
        (r" (如果(?: [^ .,]+){1,20}?) 的 话(?= )", r" \1"),
        (r"( 如果(?: [^ .]+){1,20}?)(?: 那 么| 那)? 就(?= )", r"\1 ,"),
        (r"( [,.] )(?:并且|同时|另外)(?= )", r"\1"),
    ]
)


def plain_phrasing(text: str) -> str:
    for pattern, replacement in _PHRASING:
        text = pattern.sub(replacement, text)
    return text


def without_filler(tokens: Tokens) -> Tokens:
    text = f" {' '.join(tokens)} "
    for pattern, replacement in _FILLER:
        text = pattern.sub(replacement, text)
    return tuple(text.split())
