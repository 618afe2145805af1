"""ah report, as a browser shows it."""

import html
import json
import re
import shutil
import subprocess

import pytest
from toy_logs import sort_rows, write_log

# The report may run no script, so a page around it does the looking.
PROBE = """<!DOCTYPE html><pre></pre><iframe src="report.html" width="1200"></iframe><script>
onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const colour = node => getComputedStyle(node).color, texts = q => all(q).map(e => e.textContent);
  const views = {};
  for (const button of all("input")) {
    button.click();
    const legend = all(".legend.view li").filter(item => item.checkVisibility());
    const meaning = Object.fromEntries(legend.map(e => [colour(e.firstChild), e.textContent]));
    views[button.id] = all("circle").map(dot => [dot.textContent, meaning[colour(dot)]]);
  }
  const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top - 1
                           && a.bottom <= b.bottom;
  const box = node => node.getBoundingClientRect();
  document.querySelector("pre").textContent = JSON.stringify({
    views, title: page.title, headlines: texts(".headlines b"), cells: texts("td"),
    tree: texts(".tree summary, .tree .leaf"), curves: all("polyline").map(c => c.classList[0]),
    clipped: all("svg > *").filter(e => !inside(box(e), box(e.parentNode))).map(e => e.outerHTML),
    foreign: all("script, img, link, [src], [href]").length,
  });
};
</script>"""

OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture
def look(tmp_path):
    browser = shutil.which("chromium") or pytest.skip("needs chromium")

    def what_is_shown():
        probe = tmp_path / "probe.html"
        probe.write_text(PROBE)
        flags = ["--headless", "--no-sandbox", "--allow-file-access-from-files", *OFFLINE]
        command = [browser, *flags, f"--user-data-dir={tmp_path}/profile", "--dump-dom", probe]
        dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
        return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom.stdout)[1]))

    return what_is_shown


def test_the_page_shows_the_log_and_the_model(ah, look, model, tmp_path):
    surprise = [(45.5, "text", "insertion", 1), (45.5, "text", "merge", 3)]
    ah("report", model, write_log(tmp_path / "new.txt", [*sort_rows(range(31, 50)), *surprise]))
    page = look()
    assert page["headlines"][0] == f"{3 ** (1 / 39) - 1:.2%}" and page["headlines"][2] == "200.00%"
    assert page["curves"] == ["default", "model"] and not page["clipped"] and not page["foreign"]
    assert page["cells"][:5] == [
        "200.0%",
        "size=45.5, kind=text",
        "sure",
        "merge (3)",
        "insertion (1)",
    ]
    assert page["cells"][5] == "size" and page["tree"][0] == "size <= 40.5"
    for view, line in (("winner", "fastest: "), ("pick", "taken: ")):
        assert len(page["views"][view]) == 39
        assert all(line + meaning.split()[0] in tip for tip, meaning in page["views"][view])
    regrets = [meaning for _, meaning in page["views"]["regret"]]
    assert regrets == ["up to 1% (97.4%)"] * 38 + ["more (2.6%)"]


def test_names_stay_text(ah, look, tmp_path):
    evil = '</title></style></svg>"><img src=x><script>document.title=1</script>&amp;'
    rows = [(i, evil, c, 1 + ((c == evil) == (i < 20))) for i in range(40) for c in (evil, "b")]
    log = write_log(tmp_path / "<img src=x>.txt", rows, name=evil, numerical=(evil,))
    ah("train", log, "--learner=decision", "-o", "model.json")
    ah("report", "model.json", log)
    page = look()
    assert page["title"] == evil and page["tree"][0] == f"{evil} <= 19.5" and not page["foreign"]


@pytest.mark.parametrize("learner", ["boosted", "decision", "regression"])
@pytest.mark.parametrize("numerical", [(), ("size",)])
def test_any_model_of_a_tiny_log_is_drawn(ah, tmp_path, learner, numerical):
    rows = [(*[0] * len(numerical), "x", *pair) for pair in (("a", 1), ("b", "inf"))]
    log = write_log(tmp_path / "log.txt", rows, numerical=numerical)
    ah("train", log, "--learner", learner)
    ah("report", "sort.json", log)
    page = (tmp_path / "report.html").read_text()
    assert "Every input got its fastest choice" in page and not re.search(r"\bnan\b", page)


def test_the_page_cannot_replace_its_sources(refusal, model, log):
    for source in (model, log):
        assert "would be overwritten" in refusal("report", model, log, "-o", source)
