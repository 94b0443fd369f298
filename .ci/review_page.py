"""Steps through the HTML review in Chromium with real key presses: review_page.py ENGINE"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

NAME = "<img src=x onerror=alert(1)></script>"
REVERSI = f"(;GM[2]PB[{NAME}];B[e6]C[{NAME}];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5])"
CONNECT6 = "J9 A0 C0 J10 J11 J8 E0 J12 S18 G0 I0 J13 J14"
STATE = """[document.getElementById('counter').textContent,
    document.querySelectorAll('#board .stones [fill*=black]').length,
    document.querySelectorAll('#board .stones [fill*=white]').length]"""


class Page:
    """A tab, driven over Chromium's DevTools pipe."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.requests, self.replies = requests, replies
        self.session: dict[str, str] = {}
        self.events: list[str] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        text = bytearray()
        while (byte := self.replies.read(1)) != b"\0":
            assert byte, "Chromium ended"
            text += byte
        message = json.loads(text)
        self.events.append(message.get("method", ""))
        return message

    def call(self, method: str, **params: object) -> Any:
        self.requests.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.requests.flush()
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def value(self, expression: str) -> Any:
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def review(self, engine: str, game: str, file: Path) -> None:
        command = [engine, "review", "-", "--nodes", "20000", "--exact", "0", "-o", str(file)]
        subprocess.run(command, input=game.encode(), check=True)
        self.call("Page.navigate", url=file.as_uri())
        while self.value("location.href + document.readyState") != file.as_uri() + "complete":
            pass

    def expect(self, keys: str, counter: str, black: int, white: int) -> None:
        for key in keys.split():
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        assert (state := self.value(STATE)) == [counter, black, white], f"after {keys!r}: {state}"


def check(page: Page, engine: str, folder: Path) -> None:
    page.review(engine, REVERSI, folder / "reversi.html")
    page.expect("ArrowLeft", "0 / 9", 2, 2)
    page.expect("ArrowRight", "1 / 9", 4, 1)
    assert page.value("document.querySelector('h1').textContent").startswith(NAME)
    assert page.value("document.getElementById('more').textContent") == NAME
    page.expect("End ArrowRight", "9 / 9", 13, 0)
    page.expect("p", "8 / 9", 7, 5)
    page.expect("Home", "0 / 9", 2, 2)
    page.review(engine, CONNECT6, folder / "connect6.html")
    page.expect("ArrowRight ArrowRight", "2 / 7", 1, 2)
    page.expect("End", "7 / 7", 7, 6)
    assert page.events.count("Network.requestWillBeSent") == 2, "a page asked for another file"
    assert not {"Runtime.exceptionThrown", "Log.entryAdded"} & set(page.events), "a page logged an error"


def main(engine: str) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        flags = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-background-networking"]
        flags += [f"--user-data-dir={folder}/profile"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium reads descriptor 3 and writes 4, and ends when they close.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as browser:
            assert browser.stdin and browser.stdout
            check(Page(browser.stdin, browser.stdout), engine, Path(folder))
    print("the review page works")


if __name__ == "__main__":
    main(sys.argv[1])
