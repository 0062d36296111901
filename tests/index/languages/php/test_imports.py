import json

import pytest

from ctxe_index.queries.health import input_problems
from tests.index.languages.checks import empty, targets
from tests.support import indexed, write_tree


def declaring(namespace, code):
    return f"<?php\nnamespace {namespace};\n{code}\n"


def test_use_reaches_the_file_that_declares_the_name(root):
    files = {
        "a.php": r"""<?php
            use Inn\{Suite, Rooms\Attic as Loft, function nightly, const RATE};
            use function Inn\nightly, Inn\weekly;
            use \inn\suite, Inn\Gone, Other\Suite as Far, Exception;
        """,
        "one.php": declaring("Inn", "class Suite {}"),
        "two.php": declaring(r"Inn\Rooms", "enum Attic {}"),
        "rates.php": declaring("Inn", "function nightly() {} function weekly() {} const RATE = 1;"),
    }
    reached = ["one.php", "two.php", *["rates.php"] * 4, "one.php", "unresolved", "external", "external"]
    assert targets(root, "a.php", files) == reached


def test_the_autoload_map_decides_between_copies(root):
    manifest = {
        "autoload": {"psr-4": {"Inn\\": ["gone", "lib/"], "Inn\\Rooms\\": "rooms"}, "psr-0": {"Old_": "legacy"}},
        "autoload-dev": {"psr-4": {"": "tests"}},
    }
    files = {
        "composer.json": b"\xef\xbb\xbf" + json.dumps(manifest).encode(),
        "app/a.php": r"<?php use Inn\Desk, Inn\Rooms\Suite, Old_Till, Fake;",
        **dict.fromkeys(["app/Desk.php", "lib/Desk.php"], declaring("Inn", "class Desk {}")),
        **empty("rooms/Suite.php lib/Rooms/Suite.php legacy/Old/Till.php tests/Fake.php"),
    }
    reached = ["lib/Desk.php", "rooms/Suite.php", "legacy/Old/Till.php", "tests/Fake.php"]
    assert targets(root, "app/a.php", files) == reached


def test_an_imported_namespace_reaches_the_classes_that_are_named_in_it(root):
    files = {
        "a.php": r"<?php use Inn\Rooms as R; new R\Suite;",
        "suite.php": declaring(r"Inn\Rooms", "class Suite {}"),
        "attic.php": declaring(r"Inn\Rooms", "class Attic {}"),
    }
    assert targets(root, "a.php", files) == ["suite.php"]


@pytest.mark.parametrize(
    ("statement", "reached"),
    [
        ("require __DIR__ . '/../lib/é a.php'", ["lib/é a.php"]),
        ("include_once(dirname(__FILE__) . DIRECTORY_SEPARATOR . 'b.php')", ["web/b.php"]),
        ('$top = dirname(__DIR__); $c = require "$top/c.php"', ["c.php"]),
        ("const TOP = __DIR__ . '/..'; function f() { require TOP . '/c.php'; }", ["c.php"]),
        ("require dirname(__FILE__, 2) . '/c.php'", ["c.php"]),
        ("require 'b.php'; require 'c.php'", ["web/b.php", "c.php"]),
        ("require LIB . 'b.php'", ["lib/b.php"]),
        ("require UNSET_HERE . '/c.php'", ["unresolved"]),
        ("require __DIR__ . '/c.php'", ["unresolved"]),
        ("require __DIR__ . '/../vendor/autoload.php'", ["external"]),
        ("require __DIR__ . '/../../c.php'; require '/etc/c.php'", ["outside", "outside"]),
        ("require $folder . '/c.php'; require __DIR__ . \"/$name.php\"", []),
    ],
)
def test_inclusions(root, statement, reached):
    files = {
        "web/a.php": f"<?php {statement};",
        "conf/paths.php": "<?php define('LIB', dirname(__DIR__) . '/lib/');",
        "lib/é a.php": "",
        **empty("web/b.php lib/b.php c.php"),
    }
    assert targets(root, "web/a.php", files) == reached


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        ('{"autoload": ', "not valid JSON"),
        ('{"autoload": {"psr-4": "src"}}', "autoload.psr-4 is not a JSON object"),
        ('{"autoload": {"psr-4": {"Inn": 1}}}', "the folder of Inn in autoload.psr-4 is not a string"),
    ],
)
def test_a_broken_manifest_is_reported_and_names_still_resolve(root, manifest, problem):
    files = {"composer.json": manifest, "a.php": r"<?php use Inn\Desk;", "b.php": declaring("Inn", "class Desk {}")}
    with indexed(write_tree(root, files)) as view:
        assert [edge.target for edge in view.edges_from(["a.php"])] == ["b.php"]
        (message,) = input_problems(view)
    assert "composer.json" in message
    assert problem in message
