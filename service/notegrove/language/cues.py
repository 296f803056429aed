"""Words by which a turn shows, with no model, that something failed, was fixed or was settled."""

import re

from notegrove.language.text import fold, sentences

LONGEST_SENTENCE = 300

_FAILS = re.compile(
    r"\b(?:errors?|exception|traceback|fail(?:s|ed|ing|ure)?|crash(?:es|ed|ing)?|time[sd]? ?out|timing out|timeouts"
    r"|broken|broke|(?:doesn't|does not|won't|isn't|not) (?:work|start|build|load|connect)\w*)\b"
    r"|失败|报错|错误|异常|超时|未通过|崩溃|挂了|连不上|打不开",
    re.ASCII,
)
_MENDED = re.compile(
    r"\b(?:fixed|resolved|solved|succeed(?:s|ed)|success(?:ful(?:ly)?)?|work(?:s|ing) (?:now|again)"
    r"|(?:it|that|now) work(?:s|ed)|pass(?:es|ed|ing)? (?:now|again)|now pass\w*|did (?:it|the trick)"
    r"|(?:is|are) gone|went through|no more (?:errors?|timeouts?|failures?))\b"
    r"|修复|修好|解决|成功|恢复|(?<!未)通过了|好了|可以了|正常了|不再(?:报错|超时)",
    re.ASCII,
)
_NOT_YET = re.compile(
    r"\b(?:not|never|still|if|unless|until|hope|should|will|once|try)\b|n't\b|\?|没|未|还是|仍然|如果|希望|试试|[不无][能法成]",
    re.ASCII,
)
_REMEDY = re.compile(
    r"\b(?:rais|increas|decreas|lower|chang|switch|add|remov|updat|upgrad|downgrad|restart|install|reinstall|clear"
    r"|replac|renam|enabl|disabl|pin|pinn|revert|bump|set|sett|renew|rotat|delet|us|runn?|try|tri|mov)(?:e|es|ed|ing|s)?\b"
    r"|改|调|换|加|删|升级|降级|重启|安装|清|设置|启用|关闭|回滚|更新",
    re.ASCII,
)
_SETTLED = {
    "decision": r"\b(?:we|i)(?:'ve| have)? (?:decided|agreed|chose|settled on)\b|\b(?:let's|we'll) go with\b"
    r"|决定|就定|敲定",
    "preference": r"\bi (?:really |much |always )?prefer\b|\bmy favou?rite\b|\bplease (?:always|never)\b"
    r"|我(?:更|最|比较|不)?喜欢|我偏好|我习惯",
    "constraint": r"\b(?:we|you) must\b|\bfrom now on\b|^(?:never|always) \w+|必须|禁止|以后(?:都|不要|别)",
}
_SETTLING = {event_type: re.compile(pattern, re.ASCII) for event_type, pattern in _SETTLED.items()}


def _readable(text: str) -> list[tuple[str, str]]:
    return [(sentence[:LONGEST_SENTENCE], fold(sentence)) for sentence in sentences(text[:20_000])]


def _is_mended(folded: str) -> bool:
    # Only the clause that reports the success has to be free of doubt.
    return "?" not in folded and any(
        _MENDED.search(c) and not _NOT_YET.search(c) for c in re.split(r"[,;]", folded)
    )


def failure(text: str) -> str | None:
    return next(
        (said for said, folded in _readable(text) if _FAILS.search(folded) and not _is_mended(folded)), None
    )


def success(text: str) -> str | None:
    return next((said for said, folded in _readable(text) if _is_mended(folded)), None)


def remedy(text: str) -> str | None:
    return next((said for said, folded in _readable(text) if _REMEDY.search(folded)), None)


def settled(text: str) -> list[tuple[str, str]]:
    """Each decision, preference or constraint: its event type and its sentence."""
    found = []
    for said, folded in _readable(text):
        event_type = next((name for name, pattern in _SETTLING.items() if pattern.search(folded)), None)
        if event_type and "?" not in folded:
            found.append((event_type, said))
    return found
