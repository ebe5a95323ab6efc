"""Works with scc-report's page in Chromium, on 2,000 findings. Needs chromium and chromedriver.

usage: browse_page.py BIN_FOLDER WORK_FOLDER
"""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

KINDS = ["heap-buffer-overflow", "heap-use-after-free", "memory-leak", "double-free"]
MARKUP = "</pre></script><img src=x onerror=\"document.title='run'\">"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync""".split()


def write_page(reporter: Path, work: Path) -> Path:
    """All but the last ten findings are in the baseline. The last has markup in each text."""
    reports = []
    for number in range(2000):
        name = MARKUP if number == 1999 else f"function_{number}"
        frames = [f"    #{i} 0x51 in {name} /src/file_{number % 50}.c:{i + 1}:1" for i in range(20)]
        kind = KINDS[number % len(KINDS)]
        title = f"=={number}==ERROR: SccSanitizer: {kind} on address 0x40"
        summary = f"SUMMARY: SccSanitizer: {kind}\n"
        reports.append("\n".join([title, *frames, f"The {name}.", summary]))
    for count, options in (
        (1990, ["--write-baseline=known"]),
        (2000, ["--baseline=known", "--html=page.html"]),
    ):
        (work / "log").write_text("".join(reports[:count]))
        subprocess.call([reporter, "show", *options, "log"], cwd=work, stdout=subprocess.DEVNULL)
    return work / "page.html"


class Browser:
    """A session of the WebDriver protocol."""

    def __init__(self, port: str, profile: Path) -> None:
        self.url = f"http://127.0.0.1:{port}/session"
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        wishes = {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}
        self.url += "/" + self.send("", capabilities=wishes)["sessionId"]

    def send(self, path: str, method: str = "POST", **body: Any) -> Any:
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=60) as answer:
            return json.load(answer)["value"]

    def act(self, selector: str, action: str, **body: Any) -> None:
        (element,) = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{element}/{action}", **body)

    def value(self, expression: str) -> Any:
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def count(self, selector: str) -> Any:
        found = f"[...document.querySelectorAll('{selector}')]"
        return self.value(found + ".filter(node => node.checkVisibility()).length")


def work_with(browser: Browser, page: Path) -> bool:
    start = time.monotonic()
    browser.send("/url", url=page.as_uri())
    results = {"all are listed": browser.count("details") == 2000}
    print(f"{page.stat().st_size} bytes loaded in {time.monotonic() - start:.1f} s")
    results["markup stays text"] = browser.value("document.images.length") == 0
    results["nothing is fetched"] = not browser.value("performance.getEntriesByType('resource')")
    browser.act("#only-new", "click")
    results["the new ones can be picked"] = browser.count("details") == 10
    browser.act("#only-new", "click")
    browser.act("button[value='/src/file_7.c']", "click")
    results["a file can be picked"] = browser.count("details") == 40
    browser.act("button[value=double-free]", "click")
    results["and a kind too"] = (browser.count("details"), browser.count("main h2")) == (20, 1)
    browser.act("#search", "value", text="FUNCTION_1007")
    results["a search finds one"] = (browser.count("details"), browser.count("pre")) == (1, 0)
    browser.act("details:not([hidden]) summary", "click")
    results["it opens"] = browser.count("pre") == 1
    for claim, holds in results.items():
        print("ok  " if holds else "FAIL", claim)
    return all(results.values())


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    work = Path(sys.argv[2]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    page = write_page(Path(sys.argv[1]).resolve() / "scc-report", work)
    command = ["chromedriver", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        try:
            started = map(re.compile(r"successfully on port (\d+)").search, driver.stdout or [])
            browser = Browser(next(filter(None, started))[1], work / "profile")
            try:
                return not work_with(browser, page)
            finally:
                browser.send("", "DELETE")
        finally:
            driver.terminate()


if __name__ == "__main__":
    sys.exit(main())
