from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.heavy
@pytest.mark.filterwarnings("default")
def test_the_notebook_runs_and_draws_its_results():
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(EXAMPLES / "review.ipynb", 4), cwd=EXAMPLES, timeout=300)
    result, summary, table, row = (
        cell.outputs[-1].data["text/html"] for cell in notebook.cells if cell.cell_type == "code"
    )
    assert "$19.99</mark>" in result and "FAILED" in row
    assert "contradicts_source" in summary and "wrong-subject" in table
