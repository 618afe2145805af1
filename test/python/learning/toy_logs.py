"""Small logs whose right answers are known."""

import csv
import json
from collections import Counter

SMALL_COLLECTION = ("pad_mm", "--target=cpu", "--num-samples=8", "--num-reps=1", "--max-gflop=1e-3")


def write_log(path, rows, *, name="sort", numerical=("size",), categorical=("kind",), **metadata):
    """Each row holds the numerical features, the categorical ones, the choice and the feedback."""
    first = {
        "shared_memory": 232448,
        "device_capa": [9, 0],
        "name": name,
        "numerical_features": numerical,
        "categorical_features": categorical,
    }
    with path.open("w", newline="") as stream:
        print(json.dumps(first | metadata), file=stream)
        header = [*numerical, *categorical, "choice", "feedback"]
        csv.writer(stream, lineterminator="\n").writerows([header, *rows])
    return path


def sort_rows(sizes=range(1, 101), repetitions=1):
    """`insertion` wins up to size 40; beyond it `radix` wins on integers and `merge` on text."""
    for size in sizes:
        for kind in ("int", "text"):
            times = {
                "insertion": 1 if size <= 40 else 8,
                "merge": 2,
                "radix": 1 if size > 40 and kind == "int" else 4,
            }
            for choice, time in times.items():
                yield from [(size, kind, choice, time)] * repetitions


def rows_by_shape(log):
    rows = csv.DictReader(log.read_text().splitlines()[1:])
    return Counter((row["m"], row["k"], row["n"]) for row in rows)
