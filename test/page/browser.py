"""Headless Chromium, driven through chromedriver's WebDriver protocol on the loopback interface."""

import base64
import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LEFT, RIGHT, HOME, END = "\ue012", "\ue014", "\ue011", "\ue010"

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]


def post(url: str, body: dict[str, Any], method: str = "POST") -> Any:
    request = urllib.request.Request(url, json.dumps(body).encode(), method=method)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=120) as response:
        return json.load(response)["value"]


class Browser:
    def __init__(self, session: str) -> None:
        self.session = session

    def open(self, page: Path, step: str = "") -> None:
        post(f"{self.session}/url", {"url": "about:blank"})
        post(f"{self.session}/url", {"url": page.resolve().as_uri() + step})

    def run(self, script: str, *arguments: Any) -> Any:
        return post(f"{self.session}/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element.innerText)"
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def text(self, selector: str) -> str:
        return " | ".join(self.texts(selector))

    def click(self, selector: str, text: str = "") -> None:
        self.run("[...document.querySelectorAll(arguments[0])]"
                 ".find(element => element.innerText.includes(arguments[1])).click()", selector, text)

    def press(self, keys: str) -> None:
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        post(f"{self.session}/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})

    def devtools(self, command: str, **parameters: Any) -> Any:
        return post(f"{self.session}/goog/cdp/execute", {"cmd": command, "params": parameters})

    def screenshot(self, file: Path, width: int, height: int, scheme: str) -> None:
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                      mobile=False)
        self.devtools("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": scheme}])
        file.write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot")["data"]))


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory() as profile, subprocess.Popen(
            ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            assert driver.stdout is not None
            port = next(found[1] for line in driver.stdout
                        if (found := re.search(r"successfully on port (\d+)", line)))
            flags = FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
            wanted = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}}
            sessions = f"http://127.0.0.1:{port}/session"
            session = sessions + "/" + post(sessions, {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
            try:
                yield Browser(session)
            finally:
                post(session, {}, "DELETE")
        finally:
            driver.terminate()
