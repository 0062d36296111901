"""What import rules see of installed packages, whatever the language."""

from ctxe_index.base.errors import Cancellation
from tests.support import git, indexed, open_index, write_tree


def test_an_ignored_folder_is_seen_under_its_absolute_path(root):
    write_tree(root, {"node_modules/kiln/package.json": "{}", "node_modules/kiln/lib/a.js": "", "a.js": ""})
    with indexed(root) as view:
        tree, kiln = view.tree, f"{root}/node_modules/kiln"
        assert not tree.is_folder("node_modules/kiln")
        assert tree.installed("node_modules/kiln") == kiln
        assert tree.installed("node_modules/glaze") is None
        assert (tree.files_in(kiln), tree.folders_in(kiln)) == ([f"{kiln}/package.json"], [f"{kiln}/lib"])
        assert tree.is_file(f"{kiln}/lib/a.js") and not tree.is_file(f"{kiln}/lib/A.js")
        assert tree.read(f"{kiln}/package.json") == "{}"
        assert view.files() == ["a.js"]


def test_a_link_leads_to_the_real_file_or_back_into_the_project(root):
    write_tree(root, {"node_modules/.store/kiln/a.js": "", "packages/glaze/a.js": ""})
    (root / "node_modules/kiln").symlink_to(".store/kiln")
    (root / "node_modules/glaze").symlink_to("../packages/glaze")
    (root / "node_modules/loop").symlink_to("loop")
    with indexed(root) as view:
        assert view.tree.installed("node_modules/kiln/a.js") == f"{root}/node_modules/.store/kiln/a.js"
        assert view.tree.installed(f"{root}/node_modules/glaze/a.js") == "packages/glaze/a.js"
        assert view.tree.installed("node_modules/loop/a.js") is None


def test_nothing_is_read_outside_the_root_and_the_users_environments(root):
    outside = write_tree(root.parent / "outside", {"a.js": "secret"})
    write_tree(root, {"node_modules/kiln/b.js": ""})
    (root / "node_modules/out").symlink_to(outside)
    (root / "node_modules/kiln/a.js").symlink_to(outside / "a.js")
    paths = [f"{root}/node_modules/{name}" for name in ("out/a.js", "kiln/a.js", "../../outside/a.js")]
    with indexed(root) as view:
        for path in [*paths, f"{outside}/a.js"]:
            assert not any(
                [view.tree.installed(path), view.tree.is_file(path), view.tree.read(path), view.source(path)]
            )
    with indexed(root, environments=(str(outside),)) as view:
        assert [view.tree.read(path) for path in paths] == ["secret"] * 3


def test_a_part_of_a_repository_sees_the_packages_above_it_and_no_other_file(root):
    write_tree(root, {"node_modules/kiln/a.js": "", "other/a.js": "", "app/a.js": ""})
    git(root, "init")
    with indexed(root / "app") as view:
        assert view.tree.installed("../node_modules/kiln") == f"{root}/node_modules/kiln"
        assert view.tree.installed("../other/a.js") is None


def test_the_next_view_sees_an_upgrade(root, tmp_path):
    def version(tree):
        return tree.read(f"{root}/node_modules/kiln/version")

    with open_index(root, tmp_path / "cache") as index:
        for text in ("1", "2"):
            write_tree(root, {"node_modules/kiln/version": text, "node_modules/kiln/a.js": f"let v{text}"})
            with index.view(Cancellation()) as view:
                assert view.tree.cached(version) == text
                [record] = view.records([f"{root}/node_modules/kiln/a.js"]).values()
                assert f"v{text}" in [binding.name for binding in record.bindings()]
