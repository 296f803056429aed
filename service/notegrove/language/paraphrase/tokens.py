"""From text to tokens that no longer differ in spelling, vocabulary or filler."""

import re

from notegrove.language.paraphrase.grammar import BREAKS, Tokens
from notegrove.language.paraphrase.idioms import plain_phrasing, without_filler
from notegrove.language.paraphrase.quantities import plain_quantities
from notegrove.language.paraphrase.vocabulary import WORDS, canonical_words
from notegrove.language.text import UNSPACED, fold, normalised

_LETTER = rf"[^\W\d_{UNSPACED}]"
_ALPHANUMERIC = rf"[^\W{UNSPACED}]"
_TOKEN = re.compile(
    rf"""
      @[a-z\d:-]+@                                                # a time or date
    | (?<![^ ]) [:;]-?[()] | 's\b
    | (?<!{_ALPHANUMERIC}) (?:--?|\.)(?={_ALPHANUMERIC}) {_ALPHANUMERIC}+ (?:\.\d+)?  # -5, --force, .env
    | {_ALPHANUMERIC}+ (?: (?:[./@]|(?<=\d)[-:,](?=\d)) {_ALPHANUMERIC}+ )*
    | != | !(?<![^ ]!)[a-z]+ | \S
    """,
    re.VERBOSE,
)
_RAISED = re.compile("[²³¹\u2070-\u209f]+")
_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
_SPACE_BY_CHINESE = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_QUOTED = re.compile(r"[\"“`「《]([^\"“”`「」《》]{1,80})[\"”`」》]|(?<!\w)'([^']{1,80})'(?!\w)")
_LETTER_A = re.compile(r"(?<=[\w,] )A\b|(?<![A-Za-z])[Aa](?![A-Za-z'./]| [A-Za-z\d$€£\"“])")
_CODE = re.compile(r"[=<>+*|&^{}\[\]\\]|[a-z]\(")
_SECRET = re.compile(r"(?i)pass(?:word|code|phrase)|token|secret|key|code|variable|\bid\b|密码|密钥|口令")
_ASCII_RUN = re.compile(r"[A-Za-z\d_/.~-]+")
_CASED_UNIT = re.compile(r"(?<![A-Za-z])(?:[KMGT]b|[KMGT]B(?=ps|/s)|M(?=Wh?\b|Pa\b))(?![a-oq-z])")
_COUNTED = re.compile(r"(?<=[\d一二两三四五六七八九十百千万这那每几]) ?(.)")
_ALIKE_MEASURES = str.maketrans("名部辆间所", "位台台家家")
_PUNCTUATION = dict.fromkeys("。!;…", ".") | dict.fromkeys("—–-", ",") | dict.fromkeys("\"'“”‘`「」《》", "")


def surface(text: str) -> str:
    """The text up to case, width and spacing."""
    # Folding alone would turn 10² into 102 and 1½ into 11/2.
    marked = _FRACTION.sub(" ", _RAISED.sub(r"^\g<0>", text))
    return _SPACE_BY_CHINESE.sub("", " ".join(fold(marked).split()))


def case_sensitive_parts(text: str) -> list[str]:
    """Where case carries meaning: bits against bytes, paths, and the values of secrets."""
    text = normalised("NFKC", text)
    parts = _CASED_UNIT.findall(text)
    secret = _SECRET.search(text)
    for match in _ASCII_RUN.finditer(text):
        run = match[0].rstrip(".")
        is_value = secret and (re.search(r"[a-z][A-Z]", run) or re.search(r"[A-Za-z]\d|\d[A-Za-z]{3}", run))
        if (is_value or run.startswith(("/", "~/", "./")) or run.count("/") > 1) and run != run.lower():
            parts.append(run)
    return sorted(parts)


def measure_words(text: str) -> set[str]:
    found = set(_COUNTED.findall(text.translate(_ALIKE_MEASURES)))
    return (found & WORDS["measure words"]) - {"个"}


def tokenize(text: str) -> Tokens:
    # Names and quotations are taken literally: Mr Gray is not Mr Grey.
    literal = {word.lower() for word in _CAPITALISED.findall(text)}
    for match in _QUOTED.finditer(text):
        quoted = fold(match[1] or match[2])
        if len(quoted) < len(text) - 4:
            literal.update(_TOKEN.findall(quoted))
    plain = surface(re.sub(r"\n+", " ; ", _LETTER_A.sub("a_", text)))
    plain = plain_quantities(plain_phrasing(plain))
    marks = _PUNCTUATION if _CODE.search(plain) else _PUNCTUATION | {"(": ",", ")": ","}
    plain = re.sub(rf"(?<={_LETTER})-(?={_ALPHANUMERIC})|(?<=\d)-(?={_LETTER})", " ", plain)
    plain = re.sub(r"(?<=\d) [-–] (?=\d)|(?<=\d)–(?=\d)", "-", plain)
    found = [mark for token in _TOKEN.findall(plain) if (mark := marks.get(token, token))]
    return _tidy_breaks(without_filler(_tidy_breaks(canonical_words(found, literal))))


def _tidy_breaks(tokens: Tokens) -> Tokens:
    kept: list[str] = []
    for token in tokens:
        if token not in BREAKS or (kept and kept[-1] not in BREAKS):
            kept.append(token)
        elif kept and token == ".":
            kept[-1] = token
    return tuple(kept[:-1] if kept and kept[-1] in BREAKS else kept)
