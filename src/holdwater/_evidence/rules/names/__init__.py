"""Names and identifiers: absent from the sources, or put in another's place."""

from collections.abc import Iterator

from holdwater._evidence.alignment import Alignment
from holdwater._evidence.doubts import Doubt
from holdwater._evidence.rules.names.absent import absent_code, absent_name
from holdwater._evidence.rules.names.misplaced import misplaced_name
from holdwater._evidence.rules.names.spellings import missing_words, proper_names


def name_doubts(alignment: Alignment) -> Iterator[Doubt]:
    sentence = alignment.sentence
    for name in proper_names(sentence):
        if alignment.is_claimed(name[0]):
            missing = missing_words(alignment, name)
            if doubt := absent_name(alignment, name, missing) if missing else misplaced_name(alignment, name):
                yield doubt
    for index in sentence.of_kind("code"):
        if alignment.is_claimed(index) and (doubt := absent_code(alignment, index)):
            yield doubt
