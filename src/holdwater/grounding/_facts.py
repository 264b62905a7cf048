"""The caller's facts as plain data, indexed by the keys that a spec matches on."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

from holdwater._errors import InputError
from holdwater._settings import DEFAULTS
from holdwater._sources.documents import Document, as_text_document
from holdwater.grounding._paths import joined
from holdwater.grounding._rules import Rules

Fact = dict[str, Any]


def plain(facts: object) -> Fact:
    """A copy that holds only what JSON can, so later changes to the caller's object do not reach it."""
    if not (isinstance(facts, Mapping | BaseModel) or is_dataclass(facts)):
        raise InputError(
            f"facts must be a mapping, a dataclass or a pydantic model, not {type(facts).__name__}"
        )
    (copy,) = json.loads(as_text_document(Document([facts]), "facts", DEFAULTS).content)
    return dict(copy)


class Facts:
    def __init__(self, facts: object, rules: Rules) -> None:
        self.data = plain(facts)
        self._rules = rules
        self.lists: dict[str, list[Fact]] = {}
        """The facts that each list of records is matched to, with the key under the record's name."""
        self._by_key: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        for group, own_key in rules._keys.items():
            source, key = rules._fact_key(group)
            self.lists[group] = [fact | {own_key: fact[key]} for fact in self._listed(source, key)]
            for fact in self.lists[group]:
                self._by_key[self._key(group, fact)].append(fact)

    def _listed(self, source: str, key: str) -> list[Fact]:
        sources = {self._rules._fact_key(group)[0] for group in self._rules._keys}
        unused = [
            name for name, value in self.data.items() if name not in sources and isinstance(value, list)
        ]
        if source not in self.data and unused:
            raise InputError(f"facts has no {source!r}; it has {', '.join(map(repr, unused))}")
        found = self.data.get(source) or []
        facts = found if isinstance(found, list) else [found]
        for index, fact in enumerate(facts):
            if not isinstance(fact, dict) or fact.get(key) is None:
                raise InputError(f"facts.{source}[{index}] must be a mapping with the key {key!r}")
        return facts

    def like(self, group: str, record: Fact) -> list[Fact]:
        """The facts that have the record's key."""
        return self._by_key.get(self._key(group, record), [])

    def _key(self, group: str, record: Fact) -> tuple[str, str]:
        field = self._rules._keys[group]
        key = self._rules._normal(joined(group, field), record.get(field))
        return group, str(int(key) if isinstance(key, float) and key.is_integer() else key)
