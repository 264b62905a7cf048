"""Fuzz the parsers with atheris, from the inputs in tests/cases.

    python -m fuzz TARGET [libFuzzer's options, such as -max_total_time=600]

Each kind of fault is printed once, as a row for tests/cases/fuzzed.jsonl, and the run goes on.
"""

import json
import random
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

import atheris

ROOT = Path(__file__).parent.parent


def seeds() -> Iterator[str]:
    for file in sorted(ROOT.glob("tests/cases/*.jsonl")):
        for row in map(json.loads, file.read_text("utf-8").splitlines()):
            text = next((row[key] for key in ("response", "output", "text", "draft") if key in row), "")
            source = row.get("context") or ""
            source = source[0] if isinstance(source, list) else source
            source = source if isinstance(source, str) else json.dumps(source)
            yield "\f".join([text, source, row.get("question") or ""])


def vocabulary() -> list[str]:
    """The listed phrases, since coverage cannot lead the fuzzer through a pattern or a look-up."""
    files = (file for file in ROOT.glob("src/holdwater/_lang/**/*.toml") if file.stem in ("words", "values"))
    return sorted(
        {phrase for file in files for phrase in re.findall(r"(?<=, )[\w' ]+", file.read_text("utf-8"))}
    )


def main() -> None:
    with atheris.instrument_imports(include=["holdwater"]):
        import holdwater._consistency.pairs
        import holdwater._steps.arithmetic.lines
        from fuzz.targets import MARKS, TARGETS
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nThe targets: {', '.join(TARGETS)}")
    name, texts, phrases, seen = sys.argv[1], list(seeds()), vocabulary(), set()

    def mutated(data: bytes, most: int, seed: int) -> bytes:
        chance = random.Random(seed)
        if not data or chance.random() < 0.05:
            return chance.choice(texts).encode()[:most]
        if chance.random() < 0.2:
            return atheris.Mutate(data, most)
        pieces = re.findall(r"\w+|\W", data.decode(errors="ignore"))
        for _ in range(chance.randint(1, 4)):
            new = chance.choice(chance.choice([MARKS, phrases, pieces or MARKS]))
            start = chance.randint(0, len(pieces))
            end = start + chance.choice([0, 0, 1, 1, 2, 6])
            pieces[start:end] = [chance.choice(["", "{}", "{} ", " {} "]).format(new)]
        return "".join(pieces).encode()[:most]

    def run(data: bytes) -> None:
        text = data.decode(errors="ignore")
        try:
            TARGETS[name](text)
        except holdwater.InputError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{Path(place.filename).name}:{place.lineno} {error!r}"
            if (kind := re.sub(r"\d", "", cause.partition(" ")[2]), place.lineno) not in seen:
                seen.add((kind, place.lineno))
                print(json.dumps({"id": cause[:200], "target": name, "text": text}), flush=True)

    corpus = ROOT / ".cache" / "fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    options = ["-max_len=600", "-len_control=0", "-timeout=20", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options, *sys.argv[2:]], run, custom_mutator=mutated)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
