"""Closed classes of English and Chinese words."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set("""
    a about above after again all also am an and any are aren't as at be because been before being below
    between both but by can can't could couldn't did didn't do does doesn't doing don't done during each for
    from further had hadn't has hasn't have haven't having he he'd he'll he's her here here's hers herself him
    himself his how how's i i'd i'll i'm i've if in into is isn't it it'll it's its itself just let's me might
    more most must my myself no nor not of off on once only or other our ours ourselves out over own same
    shall she she'd she'll she's should shouldn't so some such than that that's the their theirs them
    themselves then there there's these they they'd they'll they're they've this those through to too under
    until up us very was wasn't we we'd we'll we're we've were weren't what what's when where where's which
    while who who's whom whose why will with won't would wouldn't you you'd you'll you're you've your yours
    yourself yourselves
""")

CHINESE_STOP_CHARACTERS = frozenset("的了是在我你他她它们这那有和与就都也还吗呢吧啊呀哦嗯么个很着把被得什")

# Irregular forms, which a stemmer cannot bring back to their base.
BASE_FORMS = {
    form: base
    for base, *forms in (
        entry.split("/")
        for entry in word_set("""
            become/became begin/began/begun bite/bitten break/broke/broken bring/brought build/built buy/bought
            catch/caught child/children choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk
            drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
            fly/flew/flown foot/feet forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given
            go/went/gone/goes grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held keep/kept
            know/knew/known lead/led learn/learnt leave/left lend/lent lose/lost make/made man/men mean/meant
            meet/met mouse/mice pay/paid person/people ride/rode/ridden run/ran say/said see/saw/seen
            seek/sought sell/sold send/sent shoot/shot sing/sang/sung sit/sat sleep/slept speak/spoke/spoken
            spend/spent stand/stood steal/stole/stolen swim/swam/swum take/took/taken teach/taught tell/told
            think/thought throw/threw/thrown tooth/teeth understand/understood wake/woke/woken wear/wore/worn
            win/won woman/women write/wrote/written
        """)
    )
    for form in forms
}

PAST_FORMS = sorted(BASE_FORMS.keys() - word_set("children feet goes men mice people teeth women"))

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905

_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL_NUMBERS.split())}
CHINESE_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"两": 2}
