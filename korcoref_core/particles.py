"""The forms that particles take after a given noun."""

import re

# After a consonant, and after a vowel.
_PAIRS = [
    ("으로", "로"), ("은", "는"), ("을", "를"), ("과", "와"), ("이었", "였"), ("이에요", "예요"),
    *(("이" + form, form) for form in ("랑", "나", "라", "란", "며", "든", "야", "여")),
]  # fmt: skip
# After a vowel, the copula may be left out before these.
_BARE_ENDINGS = ("다", "고", "지", "자", "니", "면")
_LAST_SOUND = re.compile(r"(ng|[aeiou]c?[kpt]|le|[^\W_])[\W_]*$")
_RIEUL = 8

# The common particles, for telling where a name ends without trusting the tagger.
PARTICLE = "[이가은는을를의와과에]|에서|에게|으?로"


def agreeing(noun: str, tail: str) -> str:
    """The particles or copula `tail` in the form that follows `noun`: 이순신 and 는 give 은."""
    sound = _final_sound(noun)
    if sound is None:
        return tail
    if tail in ("이", "가"):
        return "가" if sound == "vowel" else "이"
    for after_consonant, after_vowel in _PAIRS:
        for form in (after_consonant, after_vowel):
            if tail.startswith(form):
                open_ended = sound == "vowel" or (sound == "rieul" and after_vowel == "로")
                return (after_vowel if open_ended else after_consonant) + tail[len(form) :]
    return "이" + tail if sound != "vowel" and tail.startswith(_BARE_ENDINGS) else tail


def _final_sound(noun: str) -> str | None:
    """vowel, rieul or consonant, as a Korean reads the noun aloud. None for Hanja and other scripts."""
    if not (found := _LAST_SOUND.search(noun)):
        return None
    last = found[1]
    if "가" <= last <= "힣":
        final = (ord(last) - ord("가")) % 28
        return "rieul" if final == _RIEUL else "consonant" if final else "vowel"
    if not last.isascii():
        return None
    if last in ("1", "7", "8", "L", "R", "l", "le"):
        return "rieul"
    return "consonant" if len(last) > 1 or last in "036MNmn" else "vowel"
