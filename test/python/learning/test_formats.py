"""What docs/formats.md shows and promises."""

import csv
import json


def test_a_plain_json_and_csv_reader_takes_our_log(run, tmp_path):
    log = tmp_path / "log.txt"
    run("ah-runner", "collect", "mm", "--target=cpu", "--problem=m=2,k=8,n=8", "-o", log)
    first, *table = log.read_text().splitlines()
    metadata = json.loads(first)
    numerical, categorical = metadata["numerical_features"], metadata["categorical_features"]
    assert json.dumps(metadata) == first and '"' not in "".join(table)
    assert list(metadata)[:3] == ["shared_memory", "device_capa", "name"]
    row = next(csv.DictReader(table))
    assert sorted(row) == sorted([*numerical, *categorical, "choice", "feedback"])
    assert all(row[name].isdigit() for name in numerical) and row["choice"] == "extern_mm"
