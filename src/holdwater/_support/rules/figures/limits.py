"""Whether the user's own figure meets a limit that a source sets."""

from collections.abc import Iterator

from holdwater._match.alignment import Alignment
from holdwater._match.values import agree
from holdwater._support.doubts import Doubt
from holdwater._text.passage import Passage
from holdwater._text.values import Value
from holdwater._text.values.model import CALENDAR


def unmet_limits(alignment: Alignment) -> Iterator[Doubt]:
    """ "Your $60 order qualifies", where the source asks for $75 or more."""
    sentence, response = alignment.sentence, alignment.response
    for passage in alignment.passages[:2] if response.asked_values and alignment.is_comparable else ():
        limits = [value for value in passage.values if _bound(passage, value)]
        for limit in limits:
            own = [v for _, v in response.asked_values if v.kind == limit.kind and not v.weak and not v.bound]
            if len(own) != 1 or limit.kind in CALENDAR or (own[0].is_bare and own[0].noun != limit.noun):
                continue
            is_met = (own[0].amount - limit.amount) * (1 if _bound(passage, limit) == "min" else -1) >= 0
            is_refused = sentence.may_deny != passage.may_deny or sentence.has("shortfalls")
            wording = alignment.share_in(alignment.words, passage)
            if is_met != is_refused or wording < 0.4:
                continue
            signals: dict[str, float] = {
                "met": is_met,
                "wording": wording,
                "own_said": any(agree(value, own[0]) for value in sentence.values),
                "limit_said": any(agree(value, limit) for value in sentence.values),
                "tiers": sum(
                    v.kind == limit.kind for p in alignment.context.around(passage, 1) for v in p.values
                )
                > 1,
                "conditional": sentence.has("conditions"),
                "refused_elsewhere": any(
                    s.may_deny or s.has("shortfalls") for s in response.sentences[:8] if s is not sentence
                ),
                "agreed": response.sentences[0].skip("agreeing", 0) > 0,
                "personal": sentence.has("your"),
                "source_denies": passage.may_deny,
            }
            is_plain = not any(
                map(signals.get, ("met", "tiers", "conditional", "refused_elsewhere", "source_denies"))
            )
            is_certain = (
                is_plain and wording >= 0.75 and bool(signals["own_said"]) and not signals["limit_said"]
            )
            yield Doubt("comparison", *sentence.claimed, is_certain, signals, passage, None, "not_so")
            return


def _bound(passage: Passage, value: Value) -> str:
    is_from = passage.key(value.first - 1) in passage.language.words("source_links") and not value.other_end
    return value.bound if value.is_limit else "min" if is_from else ""
