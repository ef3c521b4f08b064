"""Headless Chromium, for the tests that open a page."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--enable-unsafe-swiftshader",  # WebGL on a machine without a graphics card
]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        sandbox = os.geteuid() != 0  # root cannot have one
        yield playwright.chromium.launch(
            executable_path=program, args=OFFLINE, chromium_sandbox=sandbox
        )


@pytest.fixture(scope="module")
def opened(browser):
    """`opened(path, width, fragment, **options of a Playwright context)`: the page, once drawn.

    It has `complaints` (console messages and errors) and `requested` (URLs).
    """

    def open_page(path, width=1280, fragment="", **options):
        viewport = {"width": width, "height": 900}
        page = browser.new_page(viewport=viewport, offline=True, **options)
        page.complaints, page.requested = [], []
        page.on("console", lambda message: page.complaints.append(message.text))
        page.on("pageerror", lambda error: page.complaints.append(error.stack))
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("body.drawn", timeout=120_000)
        return page

    return open_page
