"""Times a one-workload change on the sizer page against a fresh `planner solve`, for docs/sizer.md.

python benchmarks/serve.py [--moves 5] [CASE ...]

Each move of the demand slider is timed in Chromium, from its change until the new plan is on the page.
The page's case then goes to a new process. No case is solved twice, so no result comes from the server's store.
"""

import argparse
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from planner.files import bundled

sys.path.append(str(Path(__file__).parent.parent))
from tests.web.browser import launch

PLANNER = [sys.executable, "-m", "planner"]
CASES = ["chat", "document-search", "code-completion", "coding-agent", "long-document", "batch"]
MOVE = """slider => new Promise(resolve => {
    const start = performance.now();
    const done = () => requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    new MutationObserver(done).observe(document.getElementById("headline"), {childList: true});
    slider.stepUp();
    for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name));
})"""


def fresh_solve_s(text: str, cost: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (case := Path(folder, "case.yaml")).write_text(text, encoding="utf-8")
        start = time.perf_counter()
        solved = subprocess.run([*PLANNER, "solve", case], capture_output=True, text=True, check=True)
        elapsed_s = time.perf_counter() - start
    if f"{cost} at present value" not in solved.stdout:
        raise SystemExit(f"The page shows {cost}, but the command line prints:\n{solved.stdout}")
    return elapsed_s


def row(page: Page, name: str, moves: int) -> str:
    page.set_input_files("#upload", bundled("cases") / f"{name}.yaml")
    page.click("#solve")
    page.wait_for_selector("#objective")
    slider = page.get_by_role("slider", name=re.compile("Users|Requests"))
    pairs = [
        (slider.evaluate(MOVE), fresh_solve_s(page.input_value("#yaml"), page.inner_text("#objective")))
        for _ in range(moves)
    ]
    page_s, fresh_s = (median(times) for times in zip(*pairs, strict=True))
    return f"| {name} | {page_s:.2f} | {fresh_s:.2f} | {fresh_s / page_s:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--moves", type=int, default=5)
    arguments = parser.parse_args()
    server = subprocess.Popen([*PLANNER, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http\S+", server.stdout.readline())[0]
        print("| Case | Page, s | Fresh solve, s | Times as fast |\n| --- | --- | --- | --- |")
        with sync_playwright() as playwright:
            browser = launch(playwright)
            for name in arguments.cases:
                with browser.new_page() as page:
                    page.set_default_timeout(120_000)
                    page.goto(address, wait_until="networkidle")
                    print(row(page, name, arguments.moves), flush=True)
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()


if __name__ == "__main__":
    main()
