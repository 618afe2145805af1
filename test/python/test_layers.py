"""Each layer of lib/ includes only the headers of the layers that it links."""

import re

import pytest

from sweep import ROOT

# What compiled code calls: Codegen needs its constants, and links nothing of it.
CONTRACT = "ah/Runtime/Calls.h"
USES = {
    name: re.findall(r"AH(\w+)", rest)
    for path in sorted(ROOT.glob("lib/**/CMakeLists.txt"))
    for name, rest in re.findall(r"ah_library\(AH(\w+)(.*)\)", path.read_text())
}
FOREIGN = {"Heuristic": ("mlir",), "Matmul": ("mlir",), "Runtime": ("mlir", "llvm")}


def below(layer):
    return {layer}.union(*map(below, USES[layer]))


@pytest.mark.parametrize("layer", USES)
def test_includes(layer):
    folders = ROOT / "lib" / layer, ROOT / "include/ah" / layer
    sources = [path for folder in folders for path in folder.rglob("*.[ch]*")]
    assert sources
    for path in sources:
        for header in re.findall(r'#include "(.*)"', path.read_text()):
            project, *rest = header.split("/")
            assert project not in FOREIGN.get(layer, ()), path
            assert project != "ah" or rest[0] in below(layer) or header == CONTRACT, path


def test_the_generator_knows_nothing_of_the_decision_passes():
    assert not below("Codegen") & {"Analysis", "Transforms"}
