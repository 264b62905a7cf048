import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
    database=None,
)
settings.load_profile("seeded")

CASES = Path(__file__).with_name("cases")
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def pytest_generate_tests(metafunc):
    """A test with an argument such as `support_case` runs once for each row of cases/support.jsonl.

    With `support_row` it must hold for the known misses too.
    """
    for name in metafunc.fixturenames:
        file, _, kind = name.rpartition("_")
        if kind in ("case", "row"):
            lines = (CASES / f"{file}.jsonl").read_text(encoding="utf-8").splitlines()
            metafunc.parametrize(name, [_case(json.loads(line), kind) for line in lines])


def _case(row, kind):
    is_miss = kind == "case" and "known_miss" in row
    marks = [pytest.mark.xfail(reason=row["known_miss"], strict=True)] if is_miss else []
    return pytest.param(row, id=row["id"], marks=marks)


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """The base URL and name of a real chat model, served on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program, log = Path(sys.executable).with_name("transformers"), tmp_path_factory.mktemp("model") / "log"
    command = [
        program,
        "serve",
        SMALL_MODEL,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--device",
        "cpu",
        "--dtype",
        "float32",
    ]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 600
            while not _listens(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1", SMALL_MODEL
        finally:
            server.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
