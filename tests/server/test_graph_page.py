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


def shape(page, name):
    return page.locator(".node", has_text=name).locator(".shape")


def find(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_folders_are_sized_by_rank_and_cycles_are_marked(visit):
    page = visit(PROJECT)
    assert names(page) == ["core/base.py", "core/plain.py", "core/registry.py", "plugins/", "web/"]
    page.get_by_role("searchbox").fill("plain")
    page.keyboard.press("Enter")
    assert names(page, ".node:has(.ring)") == ["base.py", "registry.py"]
    assert page.locator(".edge").count() == 0
    page.keyboard.press("Escape")
    assert page.locator(".edge.cyclic").count() == 2
    base, plain = (shape(page, name).bounding_box() for name in ("base", "plain"))
    assert base["width"] > 3 * plain["width"]


def test_a_file_shows_its_loop_and_its_importers(visit):
    page = visit(PROJECT)
    find(page, "CORE base")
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
    shape(page, "plugins/").dblclick()
    boxes = page.locator(".name").evaluate_all("all => all.map((name) => name.getBoundingClientRect().toJSON())")
    assert len(boxes) == 37
    for one, other in itertools.permutations(boxes, 2):
        assert not (one["left"] <= other["left"] < one["right"] and one["top"] <= other["top"] < one["bottom"])
    shape(page, "64 more").dblclick()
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
    page = visit({})
    assert page.locator("main").text_content() == "This project has no source files."
    assert page.locator("aside p").text_content() == "0 files"


def test_a_folder_is_as_large_as_it_is_depended_on_however_many_its_files(visit):
    plugins = {f"contrib/p{n}.py": f"import contrib.p{(n + 1) % 40}" for n in range(40)}
    users = {f"app/u{n}.py": "import core.base" for n in range(30)}
    page = visit({**plugins, **users, "core/base.py": "", "core/more.py": ""})
    widths = {name: shape(page, name).bounding_box()["width"] for name in names(page)}
    assert widths["core/"] > 3 * widths["contrib/"]
    assert widths["contrib/"] == pytest.approx(widths["app/"])


def test_tab_leads_from_a_found_file_to_its_details_and_back(visit):
    page = visit(PROJECT)
    find(page, "core/base")
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.locator("h1").text_content() == "core/registry.py"
    for key in ("Tab", "Shift+Tab"):
        page.keyboard.press(key)
    assert names(page, ".node:focus") == ["registry.py"]


def test_the_chosen_file_wins_over_a_resting_pointer_and_an_old_search(visit):
    page = visit({"a.py": "import b", "b.py": "", "c.py": "import d", "d.py": ""})
    shape(page, "a.py").hover()
    find(page, "c.py")
    page.screenshot()  # With a frame, the browser sees what now lies under the pointer.
    assert names(page, ".faded") == ["a.py", "b.py"]
    page.get_by_role("searchbox").fill(".py")
    shape(page, "b.py").click()
    assert page.locator("h1").text_content() == "b.py"


def test_the_place_outlasts_going_up_back_a_reload_and_a_resize(visit):
    def place():
        return page.locator("nav button").last.text_content(), names(page, ".selected")

    page = visit(PROJECT)
    find(page, "name_50/main")
    page.keyboard.press("Backspace")
    on_page_two = place()
    assert (on_page_two[0], page.locator("h1").text_content()) == (
        "page 2",
        "plugins/a_plugin_with_a_very_long_name_50/",
    )
    page.reload()
    assert place() == on_page_two
    page.go_back()
    assert place() == ("a_plugin_with_a_very_long_name_50", ["main.py"])
    page.locator("nav button", has_text="plugins").click()
    assert place() == on_page_two
    page.keyboard.press("Backspace")
    assert place() == ("plugins", ["64 more…"])

    page.get_by_role("button", name="Show all").click()
    rows, focused = page.locator("aside li").count(), page.locator(":focus").text_content()
    page.set_viewport_size({"width": 1000, "height": 700})
    page.locator("svg[width^='6']").wait_for()
    assert place() == ("plugins", ["64 more…"])
    assert (page.locator("aside li").count(), page.locator(":focus").text_content()) == (rows, focused)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_in_an_editor_a_file_opens_by_its_real_name(visit):
    page = visit({"tab\there.py": ""})
    assert "or file" not in page.locator("footer").inner_text()
    page.add_init_script("""
        sent = [];
        acquireVsCodeApi = () => ({ getState() {}, setState() {}, postMessage: (message) => sent.push(message) });
    """)
    page.reload()
    page.locator(".shape").dblclick()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Open").click()
    assert page.evaluate("sent") == [{"open": "tab\there.py"}] * 3
    assert "or file" in page.locator("footer").inner_text()


def test_the_page_adds_nothing_to_the_text(root, tools):
    write_tree(root, {"a.py": "def f(): ..."})
    with_page = tools("project_map", html=True)
    assert "default-src 'none'" in with_page.pop("html")
    assert with_page == tools("project_map")


def test_the_command_writes_the_page(root, tmp_path):
    write_tree(root, {"a.py": "def f(): ...", "LICENSE": "No script, though it has no extension."})
    file = tmp_path / "my map.html"
    assert ctxe("map", "--html", file, cwd=root).stdout == f"Wrote {file}\n"
    assert '"paths":["a.py"]' in file.read_text("utf-8")
    assert json.loads(ctxe("map", "--html", file, "--json", cwd=root).stdout).keys() == {"text", "files", "tokens"}
    refused = ctxe("map", "--html", tmp_path / "missing/map.html", cwd=root)
    assert (refused.returncode, "cannot be written" in refused.stderr) == (2, True)
