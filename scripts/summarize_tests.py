"""Adds up JUnit reports, each given as REPORT.xml=EXIT_STATUS of the suite that wrote it."""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def main(arguments: list[str]) -> int:
    passed = 0
    failed: list[str] = []
    skipped: Counter[str] = Counter()
    for argument in arguments:
        path, _, status = argument.rpartition("=")
        report, failed_before = Path(path), len(failed)
        for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
            if case.find("failure") is not None or case.find("error") is not None:
                failed.append(f"{report.stem}: {case.get('classname')}.{case.get('name')}")
            elif (skip := case.find("skipped")) is not None:
                # pytest gives the reason for skipping a whole module only in the text.
                given = re.search(r"'Skipped: (.*)'", skip.text or "")
                reason = " ".join((given[1] if given else skip.get("message", "")).split())
                skipped[f"{report.stem}: {reason}"] += 1
            else:
                passed += 1
        if status != "0" and len(failed) == failed_before:
            failed.append(f"{report.stem}: exit status {status}")

    for reason, count in skipped.items():
        print(f"skipped {count} in {reason}")
    for name in failed:
        print(f"FAILED {name}")
    print(f"{passed} passed, {len(failed)} failed, {skipped.total()} skipped")
    return bool(failed) or not passed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
