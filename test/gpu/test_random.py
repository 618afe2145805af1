"""Over 5,000 random problems against the reference. `AH_TEST_SEED=N` draws other ones."""

import os

import pytest

from random_problems import GROUPS, draw_problems
from sweep import sweep


@pytest.mark.parametrize("name", GROUPS)
def test_random_problems(name, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("AH_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "kernels"))
    kernels = GROUPS[name].kernels.split()
    problems = draw_problems(name, os.environ.get("AH_TEST_SEED", "0"))
    outcomes = sweep(problems, "--verify", "--only=^$", f"--also={','.join(kernels)}", timeout=400)
    # For a few problems, none of the kernels is legal.
    ran = [outcome for outcome in outcomes if outcome.error != "not reached"]
    assert [str(outcome) for outcome in ran if outcome.error][:12] == []
    assert len({outcome.spec for outcome in ran}) >= 5000 / len(GROUPS)
    assert {outcome.candidate for outcome in ran} == set(kernels)
