"""One spelling for the many ways in which the same word is typed."""

import re
import unicodedata

_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ", "'"),
        **dict.fromkeys("“”„«»", '"'),
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys(" \u00ad\u200b\u200c\u200d\u2060\ufeff"),
        "º": "°",
        "ð": "đ",
        "⁄": "/",
    }
)
# "hòa" and "hoà" are both correct; the tone is moved to the second vowel.
_EARLY_TONE = re.compile(
    "(?:(o)([\u0300\u0301\u0303\u0309\u0323])([ae])|(u)([\u0300\u0301\u0303\u0309\u0323])(y))$"
)
_MARKS = re.compile("[\u0300-\u036f]")


def fold(word: str) -> str:
    """Lower case, composed, with plain quotes and hyphens, one tone placement and no spaces."""
    if word.isascii():
        return word.lower().replace(" ", "")
    word = unicodedata.normalize("NFKD", word.translate(_LOOKALIKES)).lower()
    word = _EARLY_TONE.sub(r"\1\3\2\4\6\5", word)
    return unicodedata.normalize("NFC", word).translate(_LOOKALIKES)


def unaccented(folded: str) -> str:
    """The folded word as someone without the accents on their keyboard would type it."""
    if folded.isascii():
        return folded
    return _MARKS.sub("", unicodedata.normalize("NFD", folded)).replace("đ", "d")
