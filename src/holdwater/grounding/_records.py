"""The grounding block, checked against the schema, the facts and itself."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from holdwater._lang import Language
from holdwater._results import Finding
from holdwater._text.shortening import shortened
from holdwater.grounding._facts import Fact, Facts
from holdwater.grounding._paths import joined, values_at
from holdwater.grounding._rules import Rules

_MOST_LISTED = 5
_LONGEST_SHOWN = 120


class Record(NamedTuple):
    """An object of the grounding, and the fact that it matches. The top level is a record with no `group`."""

    group: str
    path: str
    given: Fact
    fact: Fact | None

    @property
    def values(self) -> Fact:
        """What the text may say of it. A record that matches no fact has been reported already."""
        return self.given if self.fact is None else self.fact


class Comparison:
    """`findings` and `records` are filled on creation."""

    def __init__(self, grounding: Fact, facts: Facts, rules: Rules, language: Language) -> None:
        self._rules, self._facts, self._language = rules, facts, language
        self.findings = list(self._schema_errors(grounding))
        self._malformed = {finding.path for finding in self.findings}
        top = {key: value for key, value in grounding.items() if key not in rules._keys}
        self.records = [Record("", "", top, facts.data)]
        self.findings += self._differences(top, facts.data, "", "", facts.data)
        for group in rules._keys:
            for path, given in values_at(grounding, group):
                if isinstance(given, dict):
                    self._match(group, path, given)
        self.findings += self._broken_references(grounding)

    def _schema_errors(self, grounding: Fact) -> Iterator[Finding]:
        try:
            self._rules.schema.model_validate_json(json.dumps(grounding))
        except ValidationError as failure:
            for error in failure.errors():
                path, given = _located(grounding, error["loc"], is_missing=error["type"] == "missing")
                yield self._finding("grounding_schema", "off_schema", path, given, error["msg"])

    def _match(self, group: str, path: str, given: Fact) -> None:
        key = self._rules._keys[group]
        # Facts may share a key, as one position may arise in two games. The closest is the one meant.
        compared = (
            (list(self._differences(given, fact, group, path, fact)), fact)
            for fact in self._facts.like(group, given)
        )
        differences, fact = min(compared, key=lambda item: len(item[0]), default=([], None))
        self.records.append(Record(group, path, given, fact))
        self.findings += differences
        if fact is None and joined(path, key) not in self._malformed:
            known = [other[key] for other in self._facts.lists[group][:_MOST_LISTED]]
            self.findings.append(
                self._finding(
                    "grounding_unknown_record", "unknown_record", joined(path, key), given.get(key), known
                )
            )

    def _differences(self, given: Any, expected: Any, name: str, path: str, fact: Fact) -> Iterator[Finding]:
        if given is None or self._rules._is_exempt(name):
            return
        if isinstance(given, dict):
            for key, value in given.items():
                inner = expected.get(key) if isinstance(expected, dict) else None
                yield from self._differences(value, inner, joined(name, key), joined(path, key), fact)
        elif isinstance(given, list):
            yield from self._unlisted(given, expected if isinstance(expected, list) else [], name, path, fact)
        elif path not in self._malformed and not self._rules._agrees(name, given, expected, fact):
            message = "no_fact" if expected is None else "other_fact"
            yield self._finding("grounding_value", message, path, given, expected)

    def _unlisted(
        self, given: list[Any], expected: list[Any], name: str, path: str, fact: Fact
    ) -> Iterator[Finding]:
        """Each item must agree with an item of the fact's list, in any order."""
        for index, item in enumerate(given):
            closest: list[Finding] | None = None
            for other in [*expected[index:], *expected[:index]] or [None]:
                found = list(self._differences(item, other, name, joined(path, index), fact))
                closest = found if closest is None or len(found) < len(closest) else closest
                if not closest:
                    break
            yield from closest or ()

    def _broken_references(self, grounding: Fact) -> Iterator[Finding]:
        for name, target in self._rules.references.items():
            listed = [value for _, value in values_at(grounding, target)]
            for path, given in values_at(grounding, name):
                if path not in self._malformed and not any(
                    self._rules._agrees(target, given, v, {}) for v in listed
                ):
                    yield self._finding(
                        "grounding_reference", "broken_reference", path, given, listed, target=target
                    )

    def _finding(self, code: str, message: str, path: str, given: Any, expected: Any, **more: str) -> Finding:
        text = self._language.message(
            message, path=path or "$", given=shown(given), expected=shown(expected), **more
        )
        return Finding(code=code, message=text, path=path or "$", given=given, expected=expected)


def shown(value: object) -> str:
    return shortened(json.dumps(value, ensure_ascii=False), _LONGEST_SHOWN)


def _located(data: Any, location: tuple[str | int, ...], *, is_missing: bool) -> tuple[str, Any]:
    """The path and value at a pydantic location, which also names the members of unions."""
    path = ""
    for position, key in enumerate(location, 1):
        is_there = (
            key in data if isinstance(data, dict) else isinstance(data, list) and key in range(len(data))
        )
        if is_there or (is_missing and position == len(location)):
            path, data = joined(path, key), data[key] if is_there else None
    return path, data
