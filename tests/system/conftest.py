import pytest
from playwright.sync_api import expect, sync_playwright

import programs
from scripted import ScriptedEndpoint
from stand_in import Model

QUIET_CHROMIUM = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
]


@pytest.fixture(scope="module")
def llm():
    with ScriptedEndpoint() as server:
        yield server


@pytest.fixture
def model(llm):
    llm.script = script = Model()
    yield script
    script.release()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(**programs.chromium(), args=QUIET_CHROMIUM)
        page = chromium.new_page(viewport={"width": 1200, "height": 800})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        yield page
        chromium.close()
