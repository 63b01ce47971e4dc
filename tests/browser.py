"""Headless Chromium and Firefox, with nothing to fetch in the background, for opening reports."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
_CHROMIUM_FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking "
    "disable-component-update disable-sync hide-scrollbars"
)
_FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.viewableInternally.enabledTypes": "",
}


def _chromium(program, driver, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program, True
    saving = {"default_content_setting_values": {"automatic_downloads": 1}}
    options.add_experimental_option(
        "prefs", {"download.default_directory": downloads, "profile": saving}
    )
    for flag in _CHROMIUM_FLAGS.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox(program, driver, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    for name, value in (_FIREFOX_SETTINGS | {"browser.download.dir": downloads}).items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


@contextmanager
def opened(name, downloads):
    """A browser, whose `errors` are those of its pages' scripts."""
    start = {"chromium": _chromium, "firefox": _firefox}[name]
    paths = list(map(shutil.which, PROGRAMS[name]))
    assert all(paths), f"install {PROGRAMS[name]}"  # Or Selenium would try to download them.
    with start(*paths, str(downloads)) as browser:
        browser.errors, browser.downloads = [], Path(downloads)
        browser.script.add_javascript_error_handler(lambda error: browser.errors.append(error.text))
        yield browser


def show(browser, path, width=1280, height=900):
    """Open a report, and wait until it is drawn."""
    size = {"width": width, "height": height}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=size)
    browser.get(Path(path).resolve().as_uri())
    WebDriverWait(browser, 60, poll_frequency=0.05).until(
        lambda _: browser.errors or browser.execute_script("return document.body.dataset.drawn")
    )
    assert browser.errors == []
