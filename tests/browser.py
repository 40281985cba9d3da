"""Headless Chromium, with no network."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = ("chromium", "chromedriver")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1280,900",
)


def start_browser():
    """Both `PROGRAMS` must be on PATH. Naming them keeps Selenium from downloading any."""
    browser, driver = map(shutil.which, PROGRAMS)
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in _FLAGS:
        options.add_argument(flag)
    # Chromium refuses to start as root with its sandbox on.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, Service(driver))


def wait_for(browser, condition):
    """Until a JavaScript expression is true, which is then returned."""
    wait = WebDriverWait(browser, 90, poll_frequency=0.05)
    return wait.until(lambda _: browser.execute_script(f"return {condition}"), condition)


def open_report(browser, path):
    browser.get(path.resolve().as_uri())
    wait_for(browser, "'drawn' in document.body.dataset")
