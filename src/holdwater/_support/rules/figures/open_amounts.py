"""A word such as "free" in the place of a figure."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._match.polarity import is_negative
from holdwater._match.subjects import Position, Subject, position_of, surroundings
from holdwater._match.values import agree
from holdwater._sources import Fact, Source
from holdwater._support.doubts import Doubt
from holdwater._text.values import Value
from holdwater._text.values.model import CALENDAR


def open_amounts(alignment: Alignment) -> Iterator[Doubt]:
    """ "Free", "unlimited" or "lifetime", where the source gives a figure."""
    sentence = alignment.sentence
    for family, first, end in sentence.language.phrases("open_amounts").find(sentence.keys):
        if (
            family == "none"
            or first in sentence.denied
            or sentence.key(first - 1) == "-"
            or not alignment.is_claimed(first)
        ):
            continue
        subject = Subject(
            alignment, Position((first, end), [v.extent for v in sentence.values if not v.weak])
        )
        words = [i for i in alignment.words_of(sentence.clause_at(first)) if not first <= i < end]
        scores: dict[bool, list[tuple[float, Source, Value | None]]] = {False: [], True: []}
        for passage in alignment.candidates:
            bonus = subject.naming_of_record(passage.record) if isinstance(passage, Fact) else 0
            opens = [
                (a, b)
                for own, a, b in passage.language.phrases("open_amounts").find(passage.keys)
                if own != "none"
            ]
            for value in passage.values[:12]:
                kind = value.readings[0].family
                is_a_condition = bool(opens) and value.is_limit  # "orders over $50 ship free"
                is_of_kind = kind == family or (family == "any" and kind != "money")
                if is_of_kind and not (value.weak or value.kind in CALENDAR or is_a_condition):
                    around = surroundings(passage, position_of(passage, value)._replace(peers=opens))
                    scores[not value.amount].append((bonus + sum(subject.scores(around)), passage, value))
            is_silent = not opens and (
                is_negative(passage) or (family == "money" and passage.has("included"))
            )
            for own in opens or [(len(passage.keys) - 1, len(passage.keys))] * is_silent:
                around = surroundings(
                    passage, Position(own, [v.extent for v in passage.values if not v.weak])
                )
                scores[True].append((bonus + sum(subject.scores(around)), passage, None))
        score, passage_of, rival = max(scores[False], key=lambda item: item[0], default=(0, None, None))
        own_score = max((item[0] for item in scores[True]), default=0)
        share = alignment.share_in(words, passage_of) if passage_of else 0
        is_said = any(
            p is not passage_of and p.has("open_amounts") and alignment.share_in(words, p) >= share
            for _, p, _ in scores[True]
        )
        if passage_of and rival and score > own_score + 0.1 and not is_said:
            signals: dict[str, float] = {
                "score": min(score, 2),
                "own_score": min(own_score, 2),
                "said_there": bool(scores[True]),
                "wording": share,
                "rival_said": any(
                    agree(v, rival) for s in alignment.response.sentences[:20] for v in s.values
                ),
                "limit": rival.is_limit,
            }
            is_certain = signals["wording"] == 1 and not any(
                map(signals.get, ("said_there", "rival_said", "limit"))
            )
            yield Doubt("quantity", first, end, is_certain, signals).against(passage_of, *rival.extent)
