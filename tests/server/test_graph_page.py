"""The page of the import graph, in a real browser."""

import itertools
import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import ctxe, write_tree

PROJECT = {
    "core/base.py": "import core.registry",
    "core/registry.py": "import core.base",
    "core/plain.py": "",
    "web/views.py": "import core.base",
    "web/forms.py": "import core.base",
    **{f"plugins/a_plugin_with_a_very_long_name_{n}/main.py": "import web.views" for n in range(100)},
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CTXE_REQUIRE_CLIENTS") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        yield browser


@pytest.fixture
def visit(browser, root, tools, tmp_path):
    """Opens the page of a tree. No test may cause an error, a breach of the policy or a request."""
    file, troubles = tmp_path / "map.html", []
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("request", lambda request: request.url == file.as_uri() or troubles.append(request.url))

        def visit(files):
            write_tree(root, files)
            file.write_bytes(tools("project_map", html=True)["html"].encode())
            page.goto(file.as_uri())
            return page

        yield visit
    assert troubles == []


def names(page, selector=".node"):
    return sorted(page.locator(f"{selector} .name").all_text_contents())


def test_folders_are_sized_by_rank_and_cycles_are_marked(visit):
    page = visit(PROJECT)
    assert names(page) == ["core/base.py", "core/plain.py", "core/registry.py", "plugins/", "web/"]
    page.get_by_role("searchbox").fill("plain")
    page.keyboard.press("Enter")
    assert names(page, ".node:has(.ring)") == ["base.py", "registry.py"]
    assert page.locator(".edge").count() == 0
    page.keyboard.press("Escape")
    assert page.locator(".edge.cyclic").count() == 2
    base, plain = (page.locator(".node", has_text=name).locator(".shape").bounding_box() for name in ("base", "plain"))
    assert base["width"] > 3 * plain["width"]


def test_a_file_shows_its_loop_and_its_importers(visit):
    page = visit(PROJECT)
    page.keyboard.press("/")
    page.keyboard.type("CORE base")
    page.keyboard.press("Enter")
    assert page.locator("h1").text_content() == "core/base.py"
    loop, _, importers = (rows.locator("button").all_text_contents() for rows in page.locator("aside ul").all())
    assert loop == ["core/base.py", "core/registry.py", "core/base.py"]
    assert importers == ["core/registry.py", "web/views.py", "web/forms.py"]


def test_the_keyboard_goes_down_and_up(visit):
    page = visit({"a/one.py": "import b.two", "a/more.py": "", "b/two.py": ""})
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert names(page) == ["more.py", "one.py"]
    page.keyboard.press("Backspace")
    assert names(page, ".selected") == ["a/"]
    page.keyboard.press("ArrowDown")
    assert names(page, ".selected") == ["b/"]


@pytest.mark.parametrize("width", [1280, 420])
def test_a_crowded_folder_is_paged_and_no_labels_overlap(visit, width):
    page = visit(PROJECT)
    page.set_viewport_size({"width": width, "height": 800})
    page.locator(".node", has_text="plugins/").locator(".shape").dblclick()
    boxes = page.locator(".name").evaluate_all("all => all.map((name) => name.getBoundingClientRect().toJSON())")
    assert len(boxes) == 37
    for one, other in itertools.permutations(boxes, 2):
        assert not (one["left"] <= other["left"] < one["right"] and one["top"] <= other["top"] < one["bottom"])
    page.locator(".node", has_text="64 more").locator(".shape").dblclick()
    assert "28 more…" in names(page)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_markup_in_a_name_stays_text(visit):
    files = ["<script>.py", "<!--.py", "$x&amp;é.py", "</script><img src=x>.py"]
    page = visit(dict.fromkeys(files, ""))
    page.get_by_role("searchbox").fill(".py")
    assert sorted(page.locator("aside li button").all_text_contents()) == sorted(files)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def test_colours_follow_the_system_and_the_editor(visit):
    page = visit({"a.py": ""})
    colours = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    page.evaluate("document.documentElement.style.setProperty('--vscode-editor-background', 'rgb(1, 2, 3)')")
    colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colours == ["rgb(255, 255, 255)", "rgb(22, 24, 29)", "rgb(1, 2, 3)"]


def test_an_empty_project_says_so(visit):
    assert visit({}).locator("main").text_content() == "This project has no source files."


def test_the_page_adds_nothing_to_the_text(root, tools):
    write_tree(root, {"a.py": "def f(): ..."})
    with_page = tools("project_map", html=True)
    assert "default-src 'none'" in with_page.pop("html")
    assert with_page == tools("project_map")


def test_the_command_writes_the_page(root, tmp_path):
    write_tree(root, {"a.py": "def f(): ..."})
    file = tmp_path / "my map.html"
    assert ctxe("map", "--html", file, cwd=root).stdout == f"Wrote {file}\n"
    assert '"paths":["a.py"]' in file.read_text("utf-8")
    assert json.loads(ctxe("map", "--html", file, "--json", cwd=root).stdout).keys() == {"text", "files", "tokens"}
    refused = ctxe("map", "--html", tmp_path / "missing/map.html", cwd=root)
    assert (refused.returncode, "cannot be written" in refused.stderr) == (2, True)
