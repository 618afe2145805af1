"""`autoheuristic.torch` through the CPU target, and its benchmarks at toy sizes."""

import csv
import importlib
import subprocess
import sys
from functools import partial

import pytest

from torch_cases import Cases, ah, assert_near, torch


class TestOnCpu(Cases):
    device = "cpu"
    # Inductor spends most of a minute on its first CPU kernel.
    backend = "aot_eager"


def test_the_decoder_gives_the_same_logits_from_its_cache():
    llama = importlib.import_module("llama")
    sizes = llama.Sizes(layers=2, heads=2, head_width=8, hidden=24, vocabulary=50, context=8)
    weights = [torch.randn(n, k, dtype=llama.DTYPE) / k**0.5 for n, k in sizes.weight_shapes()]
    decoder = llama.Decoder(sizes, [partial(ah.linear, weight=w) for w in weights], 2, "cpu")
    decoder.text.random_(sizes.vocabulary)
    with torch.compiler.set_stance("force_eager"):
        decoder.prefill(4)
        stepped = decoder.step()
        assert torch.equal(decoder.text[:, 5], stepped.argmax(1))
        assert_near(decoder.prefill(5), stepped, 1e-3)
        decoder.text[:, 0] ^= 1
        assert not torch.allclose(decoder.prefill(5), stepped, atol=0.02)


@pytest.mark.parametrize(
    ("script", "flags", "figures"),
    [
        ("decode.py", ["--batch=4", "--prompt=7", "--tokens=3", "--arms=ours|cast|weights"], 4),
        ("head.py", [], 4),
        ("host_cost.py", [], 8),
        ("interfaces.py", ["--only=small"], 27),
    ],
)
def test_benchmark(root, tmp_path, monkeypatch, script, flags, figures):
    # Compiling the rest of the model for the CPU would take minutes.
    monkeypatch.setenv("TORCHDYNAMO_DISABLE", "1")
    table = tmp_path / "figures.csv"
    command = [sys.executable, root / "bench" / script, "--toy", "--csv", table, *flags]
    subprocess.run(command, check=True)
    _, *rows = csv.reader(table.read_text().splitlines())
    assert len(rows) == figures and all(float(row[2]) > 0 for row in rows)
