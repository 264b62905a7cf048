"""Runs of capitalised words."""

from itertools import compress, count
from typing import NamedTuple

from holdwater._text.tokens import Tokens


class Name(NamedTuple):
    """The words from `first` up to `end`."""

    first: int
    end: int
    opens: bool
    """Whether its first word would have a capital anyway, as at the start of a sentence."""


def find_names(tokens: Tokens, inside_values: frozenset[int]) -> tuple[Name, ...]:
    """Every run of capitalised content words. "Bank of Ghana" is two runs, as is "Hue and Hanoi"."""
    ordinary = tokens.language.words("not_names")
    is_syllabic = tokens.language.spaces_syllables
    names: list[Name] = []
    for index in compress(count(), tokens.capitals):
        capitals = tokens.capitals[index]
        if index in inside_values or tokens.kinds[index] != "word":
            continue
        opens = capitals == 1 and (
            index == 0 or (tokens.kinds[index - 1] == "mark" and tokens.keys[index - 1] not in ",;/&")
        )
        continues = bool(names) and names[-1].end == index
        # In "Thế Vinh" and "Kim Anh", a syllable that is otherwise a function word is part of the name.
        is_ordinary = tokens.keys[index] in ordinary or not tokens.is_content[index]
        in_a_run = continues or (not opens and any(tokens.capitals[index + 1 : index + 2]))
        if is_ordinary and not (is_syllabic and in_a_run and capitals == 1):
            continue
        if continues:
            names[-1] = names[-1]._replace(end=index + 1)
        else:
            names.append(Name(index, index + 1, opens))
    return tuple(names)
