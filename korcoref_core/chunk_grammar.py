"""Derives chunks from Kiwi's tags and a tree. It labels the chunker's training data.

A pattern is a regular expression whose atoms are morphemes: `<TAG>` or `<form|form/TAG|TAG>`, where a tag
stands for all that begin with it. `~` forbids the next morpheme to open an eojeol, and `&` lets it do so only
if that eojeol heads the one before.
"""

import re
from collections.abc import Sequence

from korcoref_core.chunks import Chunk, TaggedSentence

_INSIDE, _HEADS_PREVIOUS, _APART = "~", "+", "-"

_NOUN = "<NN|NP|NR|SL|SH|SN|XR|XPN|XSN|SW|W_|UN>"
_GLOSS = r"(~<\(/SS> <[^S]|S[^S]>{1,12} <\)/SS>)"  # 국제연합(UN)
_QUOTED = f"(<SSO> ({_NOUN}|<JKG|MM|SP|SO>){{1,8}} {_GLOSS}? <SSC>)"
_NOUN_UNIT = f"(({_NOUN}|{_QUOTED}) {_GLOSS}?)"
_JOINER = "(~<·|ㆍ|-|~|∼|//SP|SO|SW> | <및/MA>)"
_STEM = "(<XPN>? <NN|XR|MAG|SL|SH|NR> (~<NNG|XR|XSN>)* ~<XSV|XSA>)"
_COUNTER = "(<한|두|세|네/MM> | <MM> (?=<NNB|NR>))"
_NOUNS = f"{_COUNTER}? {_NOUN_UNIT} ({_JOINER}? (?!{_STEM}) &{_NOUN_UNIT})*"

_THING = "<것|거/NNB>"
_FOCUS = "<JX>*"
_AUXILIARIES = [
    f"<EC|ETN> {_FOCUS} <JKO|JKS>? <VX>",  # 먹고 있다
    f"<게|어야|면|으면|어야만/EC> {_FOCUS} <되|하/VV>",  # 알게 되다
    "<다고|라고|ᆫ다고|는다고|라|려고|으려고|고자|도록|려/EC> <JX>? <하/VV>",  # 간다고 하다
    "<어/EC> <보이/VV>",
    "<러|으러/EC> <가|오/VV>",
    f"<ᆯ지|을지|ᆫ지|는지/EC> {_FOCUS} <모르/VV>",
    "<기/ETN> <JX|JKS>? <어렵|쉽|힘들/VA>",
    "<기/ETN> <시작/NNG|XR> <XSV>",
    "<기/ETN> <때문|마련|십상|일쑤/NN> <VCP>",
    "<기로/EC> <하/VV>",
    "<ETM> <수|리|줄|적|바|나위/NNB> <JX|JKS>* <있|없|알|모르/V>",  # 갈 수 있다
    "<ETM> <필요/NNG> <JX|JKS>* <있|없/V>",
    f"<ETM> {_THING} <같/VA>",
    "<ETM> <것|거|뿐/NNB> <JX|JKC|JKS>* <VCN>",
    "<ETM> <것|거|뿐|셈|터|따름|법|모양|편|중|때문|참|듯/NN> <VCP>",  # 갈 것이다
    "<ETM> <예정|계획|방침|전망|상태|실정|형편|정도/NNG> <VCP>",
    "<ETM> (<VX> | <듯|만|뻔|척|체|법/NNB> <JX>? <하|싶/XS|V>)",
    "<VX>",
]
_AUXILIARY = f"({' | '.join(_AUXILIARIES)})"

# Verbs that have become postpositions: 에 대한, 를 위해.
_POSTPOSITION = (
    "(<에/JKB> <대하|관하|의하|비하/VV> | <을|를|ᆯ/JKO> <위하|통하|향하/VV> | <로|으로/JKB> <인하/VV>)"
)
_CLAUSE_NOUN = "<때|뒤|후|다음|데|만큼|대로|채|듯|바람|동안|반면|탓|나머지|한편/NN>"

# The first that matches wins.
_RULES = [
    ("PUX", f"{_AUXILIARY}+"),
    ("JMX", f"{_POSTPOSITION} <ETM> | <와|과/JKB|JC> <같/VA> <ETM> | <JKB|JX>* <JKG>"),
    ("JKX", f"{_POSTPOSITION} <어|어서/EC> {_FOCUS}"),
    ("JKX", "<에/JKB> <따르/VV> <면|어/EC> | <뿐/JX> <JX>? <VCN> <라/EC>"),
    ("JKX", "<JX>* <JKS|JKC|JKO|JKB|JKQ> <JKS|JKC|JKO|JKB|JX>*"),
    ("JUX", "<JX>+"),
    ("JCX", "<JC>"),
    ("JVX", "<JKV>"),
    ("EPX", "<EP>+"),
    ("ECX", f"<ETM> {_CLAUSE_NOUN} (?!~<VCP|JKG|JKS|JKO|NN|XS>) <JKB|JX>*"),  # 갈 때
    ("ECX", "<ᆷ|음/ETN> <으로써|으로|에도/JKB>"),
    ("ECX", "<기/ETN> (<위하/VV> <EC> | <때문|전/NN> <JKB> | <JKB>) <JX>* | <EC> <JX>*"),
    ("ETX", f"<기/ETN> <위하/VV> <ETM> | <ETM> {_THING} <JK|JX>* | <ETN> <JK|JX>* | <ETM>"),
    ("EFX", "<EF> <요/JX>?"),
    ("AX", "<이렇|그렇|저렇|어떻/VA> <게/EC> <JX>*"),
    ("MX", "<이러|그러|저러|어떠/XR> <XSA> <ETM> | <이러하|그러하|저러하|어떠하/VA> <ETM>"),
    ("PX", f"{_STEM} | <VV|VA|VCN|XSV|XSA>"),
    ("CX", f"({_NOUNS})? <VCP>"),
    ("NX", _NOUNS),
    ("AX", f"<MAG|MAJ> <XSM>? {_FOCUS} | <XSM>"),
    ("MX", "<MM>"),
    ("IX", "<IC>"),
    ("SYX", "<SE>+ | <.>"),
]


def _compiled(pattern: str) -> re.Pattern[str]:
    def translate(token: re.Match[str]) -> str:
        if token[0] in "~&":
            return f"(?={_INSIDE})" if token[0] == "~" else f"(?!{_APART})"
        forms, _, tags = token[1].rpartition("/")
        return rf"(?:.(?:{forms or '[^ ]*'}) (?:{tags})\w*\n)"

    return re.compile(re.sub(r"<([^<>]+)>|[~&]", translate, pattern.replace(" ", "")))


_COMPILED_RULES = [(tag, _compiled(pattern)) for tag, pattern in _RULES]


def derive_chunks(sentence: TaggedSentence, heads: Sequence[int]) -> list[Chunk]:
    """Chunks that tile the sentence. `heads` are those of its eojeols, from 0."""
    lines, word = [], -1
    for form, tag, opens_word in zip(*sentence):
        word += opens_word
        link = _INSIDE if not opens_word else _HEADS_PREVIOUS if heads[word - 1] == word else _APART
        lines.append(f"{link}{''.join(form.split())} {tag}\n")
    text = "".join(lines)
    chunks, position, first = [], 0, 0
    while position < len(text):
        tag, match = next(
            (tag, found) for tag, rule in _COMPILED_RULES if (found := rule.match(text, position))
        )
        length = match[0].count("\n")
        chunks.append(Chunk(first, first + length - 1, tag))
        position, first = match.end(), first + length
    return chunks
