import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.recordings import numbered, write_folder


@pytest.fixture
def folder(tmp_path):
    """Two recordings of 20 s."""
    for name in ("run1", "run2"):
        write_folder(tmp_path / name, numbered(80))
    return tmp_path


@pytest.fixture
def label(tmp_path, monkeypatch):
    """Start the real command, and return its process with the `address` that it printed."""
    pytest.importorskip("flask")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=":")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "k2dnmf_ros", "label", *arguments, "--no-browser"]
            server = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.kill)
            server.address = server.stdout.readline().split()[-1]
            server.port = int(server.address.split(":")[-1].strip("/"))
            return server

        yield start


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    from support.page import FLAGS

    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def open_tab(browser):
    """Open tabs at laptop size. A script's error, or a request to elsewhere, fails the test."""
    from support.page import Tab

    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(15_000)
    tabs, asked = [], []
    context.on("request", lambda request: asked.append(request.url))

    def open_one(server):
        tabs.append(Tab(context, server.address))
        return tabs[-1]

    yield open_one
    context.close()
    assert [error for tab in tabs for error in tab.errors] == []
    assert [url for url in asked if not url.startswith(("http://127.0.0.1:", "data:"))] == []
