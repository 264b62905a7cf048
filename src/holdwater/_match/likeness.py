"""How alike two spellings are, from 0 to 100. rapidfuzz is slow to import, and many checks never need it."""


def likeness(one: str, other: str) -> float:
    from rapidfuzz import fuzz

    return fuzz.ratio(one, other)


def likeness_to_a_part(short: str, long: str) -> float:
    from rapidfuzz import fuzz

    return fuzz.partial_ratio(short, long)
