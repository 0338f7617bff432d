"""How fast a report opens and answers, in Chromium.

python -m experiments.report                  trains on Reuters-21578 first
python -m experiments.report RUN/report.html
"""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from profinder.store.files import write_json_lines

SEARCHES = ("oil", "the", "trade deficit japan", '"interest rates"', "acquisi*", "wheat -corn", "zeppelin")
VIEWS = ("#table&sort=date", "#kind=K1", "#cross", "#roles", "#F1", "#frames", "#documents", "#rows", "#BKG")
RUNS = 5
# From a change of address until the frame after the one that shows it.
_TIMED = """async (hash) => {
    const started = performance.now();
    location.hash = hash;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - started) / 1000;
}"""


def timings(report: Path) -> dict[str, float]:
    """Medians in seconds, each run in a new browser. Opening lasts until the table is on the screen."""
    found: dict[str, list[float]] = {}
    with sync_playwright() as playwright:
        for _ in range(RUNS):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            started = time.perf_counter()
            page.goto(report.resolve().as_uri())
            page.wait_for_function("() => document.querySelector('.incidents')")
            found.setdefault("open", []).append(time.perf_counter() - started)
            page.wait_for_timeout(1000)  # The time to reach for the search box.
            for address in (*(f"#search={query}" for query in SEARCHES), *VIEWS):
                found.setdefault(address, []).append(page.evaluate(_TIMED, address))
            browser.close()
    return {name: round(statistics.median(times), 3) for name, times in found.items()}


def reuters() -> Path:
    from experiments.trials import reuters_stories

    run, stories = Path("outputs/reuters"), Path("outputs/reuters.jsonl")
    write_json_lines(stories, ({"text": text, "topics": topics} for text, topics in reuters_stories()))
    train = [sys.executable, "-m", "profinder.train", f"data.path={stories}", f"hydra.run.dir={run}"]
    subprocess.run(train, check=True, stdout=subprocess.DEVNULL)
    return run / "report.html"


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else reuters()
    print(json.dumps({"megabytes": path.stat().st_size / 1e6, **timings(path)}, indent=1))
