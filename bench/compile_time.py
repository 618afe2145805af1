"""CPU time and memory of the decision passes on large modules. Needs no GPU."""

import os
import tempfile
from pathlib import Path

from sweep import PREFIX

PASSES = ["--ah-annotate", "--ah-mixed-mm", "--ah-pad-mm", "--ah-mm"]
LAYER = """
  %y{i} = linalg.matmul ins(%x{i}, {weight}) outs(%zero : !sum) -> !sum
  %x{next} = arith.truncf %y{i} : !sum to !x"""
MODULE = """
!x = tensor<100x1023xf16>
!sum = tensor<100x1023xf32>
!dense = tensor<1023x1023xf16>
!narrow = tensor<1023x1023xi8>
func.func @main(%x0: !x, %dense: !dense, %narrow: !narrow) -> !x {{
  %zero = arith.constant dense<0.0> : !sum{layers}
  return %x{count} : !x
}}
"""


def chain(count: int) -> str:
    """Products with float and with int8 weights in turn."""
    weights = ["%dense : !x, !dense", "%narrow : !x, !narrow"]
    layers = (LAYER.format(i=i, next=i + 1, weight=weights[i % 2]) for i in range(count))
    return MODULE.format(layers="".join(layers), count=count)


def main() -> None:
    print("matmuls  CPU seconds  peak MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "chain.mlir"
        for count in (1000, 10000):
            path.write_text(chain(count))
            command = [str(PREFIX / "bin/ah-opt"), str(path), *PASSES, "-o", os.devnull]
            _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
            if status != 0:
                raise SystemExit("ah-opt failed")
            seconds = usage.ru_utime + usage.ru_stime
            print(f"{count:7} {seconds:12.2f} {usage.ru_maxrss / 1024:8.0f}")


if __name__ == "__main__":
    main()
