"""The manual's examples run, its links lead somewhere, and what it quotes is current."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from sweep import ROOT

PAGES = {page.name: page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
# Collection runs on the CPU, and other kernels on the fake driver, which has no cuBLAS.
WITHOUT_A_GPU = {
    r"^(ah(-runner)? collect .*)--num-samples \d+": r"\1--num-samples 24 --max-gflop 0.0002",
    r"^ah(-runner)? collect .*": r"\g<0> --target cpu",
    r".*ah-runner (run|sweep) .*": r"\g<0> --allow-extern=false --assembler=driver",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    """Pairs of a command of our programs and the output that is shown for it, if any."""
    shown = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.M)
    # These blocks first unpack a download.
    typed = "".join(block for block in blocks(page, "sh") if not block.startswith(("unzip", "tar")))
    pairs = [
        (re.sub(r"^build/bin/| +#.*", "", line), output)
        for line, output in shown + [(line, "") for line in typed.splitlines()]
    ]
    return [pair for pair in pairs if re.match(r"(\w+=\S+ )*ah(-opt|-runner)? ", pair[0])]


def shows(shown, printed):
    """A page may wrap lines, and leave out text as `...`."""
    parts = "".join(shown.split()).split("...")
    return re.fullmatch(".*".join(map(re.escape, parts)), "".join(printed.split()))


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if commands(page)])
def test_commands_run(name, prefix, fake_gpu, tmp_path):
    (tmp_path / "kernels").symlink_to(ROOT / "kernels")
    shutil.copy(ROOT / "kernels/int8-small.mlir", tmp_path / "model.mlir")
    for block in blocks(PAGES[name], "mlir"):
        if named := re.match(r"// (\S+\.mlir)\n", block):
            (tmp_path / named[1]).write_text(block)
    env = os.environ | fake_gpu | {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    for command, output in commands(PAGES[name]):
        for pattern, replacement in WITHOUT_A_GPU.items():
            command = re.sub(pattern, replacement, command)
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )
        printed = done.stdout + done.stderr
        assert done.returncode == 0, f"{command}\n{printed}"
        assert not output or shows(output, printed), f"{command} now prints\n{printed}"


def test_the_model_of_the_formats_page_is_right_on_its_log(run, tmp_path):
    (tmp_path / "log.txt").write_text(blocks(PAGES["formats.md"], "text")[0])
    (tmp_path / "model.json").write_text(blocks(PAGES["formats.md"], "json")[0])
    scores = run("ah", "evaluate", "model.json", "log.txt", "--json", cwd=tmp_path).stdout
    assert '"correct": 2' in scores


def test_the_reference_shows_a_valid_gemm(run):
    (gemm,) = (block for block in blocks(PAGES["reference.md"], "mlir") if "ah.gemm" in block)
    arguments = "%x: tensor<8x1024xf16>, %w: tensor<512x1024xi8>, %scale: tensor<512xf32>"
    run("ah-opt", input=f"func.func @f({arguments}, %empty: tensor<8x512xf16>) {{{gemm} return }}")


@pytest.mark.parametrize(
    ("script", "file"),
    [("scripts/reference.py", "docs/reference.md"), ("scripts/plot.py", "docs/speed.svg")],
)
def test_generated_files_are_current(script, file):
    generated = subprocess.check_output([sys.executable, ROOT / script], text=True)
    assert (ROOT / file).read_text() == generated, f"run {script} > {file}"


def test_the_readme_quotes_measured_figures():
    def speedups(*names):
        text = "".join(PAGES[name].read_text() for name in names)
        return set(re.findall(r"\b\d+\.\d+x\b", text))

    quoted = speedups("README.md")
    assert quoted
    assert quoted - speedups("performance.md", "pytorch.md") == set()


@pytest.mark.parametrize("program", ["ah", "ah-opt", "ah-runner"])
def test_the_changelog_has_the_programs_version(run, program):
    version = run(program, "--version").stdout.split()[-1]
    assert f"\n## {version}\n" in PAGES["CHANGELOG.md"].read_text()


def test_links_lead_somewhere():
    broken = []
    for page in PAGES.values():
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
            path, _, anchor = link.partition("#")
            target = page.parent / (path or page.name)
            text = target.read_text() if anchor and target.exists() else ""
            headings = re.findall(r"^#+ (.*)", text.lower(), re.M)
            anchors = ["", *(re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings)]
            if not target.exists() or anchor not in anchors:
                broken.append(f"{page.name}: {link}")
    assert broken == []
