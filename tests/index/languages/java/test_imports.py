from ctxe_index.queries.orphans import loners
from tests.index.languages.checks import targets
from tests.support import indexed, write_tree

ZOO = {
    "src/main/java/zoo/Pen.java": "package zoo; public class Pen { class Gate {} } class Straw {}",
    "src/main/java/zoo/Keeper.java": "package zoo; public class Keeper {}",
    "elsewhere/List.java": "package zoo.util; public class List {}",
}
PEN, KEEPER, LIST = ZOO


def imported(root, path, names, files):
    return targets(root, path, {**files, path: "".join(f"import {name};\n" for name in names)})


def test_an_import_leads_to_the_file_that_declares_its_top_level_class(tmp_path):
    expected = {
        "zoo.Pen": PEN,
        "zoo.Straw": PEN,
        "zoo.Pen.Gate": PEN,
        "zoo.Pen.*": PEN,
        "static zoo.Pen.Gate.open": PEN,
        "zoo.*": f"{KEEPER} {PEN}",
        "zoo.util.List": LIST,
        "java.util.List": "external",
        "zoo.plugin.Feeder": "external",
        "zoo.Generated": "unresolved",
    }
    assert imported(tmp_path, "src/test/java/Check.java", expected, ZOO) == list(expected.values())


def test_the_nearest_module_gives_a_class_that_two_declare(tmp_path):
    files = {f"{module}/src/main/java/a/B.java": "package a; class B {}" for module in ("x/one", "x/two", "y/three")}
    assert imported(tmp_path, "x/two/src/test/java/C.java", ["a.B"], files) == ["x/two/src/main/java/a/B.java"]
    assert imported(tmp_path, "y/four/src/main/java/C.java", ["a.B"], files) == ["y/three/src/main/java/a/B.java"]


def test_only_tests_see_the_classes_of_tests(tmp_path):
    files = {f"src/{kind}/java/a/B.java": "package a; class B {}" for kind in ("main", "test")}
    files["src/test/java/a/Fake.java"] = "package a; class Fake {}"
    assert imported(tmp_path, "src/main/java/C.java", ["a.B", "a.*"], files) == ["src/main/java/a/B.java"] * 2
    assert imported(tmp_path, "src/test/java/C.java", ["a.B"], files) == ["src/test/java/a/B.java"]


def test_java_imports_from_kotlin(tmp_path):
    files = {
        "model.kt": "package a\nclass User\n",
        "strings.kt": "package a\nfun shout() {}\n",
        "numbers.kt": '@file:JvmName("Sums")\npackage a\nfun add() {}\n',
    }
    assert imported(tmp_path, "C.java", ["a.User", "static a.StringsKt.shout", "a.Sums"], files) == list(files)


def test_a_class_that_its_package_uses_is_no_orphan(tmp_path):
    files = {"A.java": "class Alpha { Beta b; }", "B.java": "class Beta { Alpha a; }", "C.java": "class Gamma {}"}
    with indexed(write_tree(tmp_path, files)) as view:
        assert [orphan.file for orphan in loners(view).orphans] == ["C.java"]
