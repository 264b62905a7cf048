"""A result depends on the input alone: not on threads, nor on the hash seed."""

import json
import os
import subprocess
import sys
from pathlib import Path

# Each run is a new process, so that threads also race for all that is loaded on first use.
PROGRAM = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
import holdwater as hw
from holdwater.guard import detect_hallucination

rows, chain = json.load(sys.stdin), hw.default_chain()
shared = hw.Context([f"Route {n} takes {n + 10} minutes." for n in range(40)])

def check(row):
    results = (
        chain.run(row["response"], row.get("context"), question=row.get("question")),
        chain.run(f"Route {len(row['response']) % 40} takes 25 minutes.", shared),
        detect_hallucination(row["response"], row.get("context"), row.get("question")),
    )
    return [result.model_dump_json() for result in results]

sys.setswitchinterval(1e-4)
with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    json.dump(list(pool.map(check, rows)), sys.stdout)
"""
FILES = ("support", "contradictions", "arithmetic", "references", "steps", "citations")


def results(threads, seed):
    lines = (
        line
        for name in FILES
        for line in Path(__file__)
        .with_name("cases")
        .joinpath(f"{name}.jsonl")
        .read_text("utf-8")
        .splitlines()
    )
    rows = sorted(map(json.loads, lines), key=lambda row: len(row["id"]))[::2]
    environment = os.environ | {"PYTHONHASHSEED": str(seed)}
    command = [sys.executable, "-c", PROGRAM, str(threads)]
    return json.loads(subprocess.check_output(command, input=json.dumps(rows), text=True, env=environment))


def test_sixteen_threads_and_other_hash_seeds_give_the_results_of_a_serial_run():
    serial = results(threads=1, seed=1)
    assert len(serial) > 300 and "validator_error" not in json.dumps(serial)
    assert results(threads=16, seed=1) == serial
    assert results(threads=1, seed=2) == serial
