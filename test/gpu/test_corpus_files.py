"""Each file of test/corpus at full size."""

import pytest

from corpus_results import CONSTANT_RESULTS, CORPUS, RUNNABLE, check_constant_results, size_flags

GENERATED = "--allow-extern=false"


@pytest.mark.parametrize("name", RUNNABLE)
def test_corpus_on_random_data(run, request, name):
    if "logits-over" in name:
        request.getfixturevalue("much_memory")
    path = CORPUS / f"{name}.mlir"
    run("ah-runner", "run", path, "--verify", GENERATED, *size_flags(path, rows=77))


@pytest.mark.parametrize("name", CONSTANT_RESULTS)
def test_corpus_results_of_the_header(run, tmp_path, name):
    check_constant_results(run, CORPUS / f"{name}.mlir", tmp_path, GENERATED)
