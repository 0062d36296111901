from tests.index.languages.checks import empty, targets
from tests.support import write_tree


def package(name, rest=""):
    return f'[package]\nname = "{name}"\nedition = "2021"\n{rest}'


def test_where_the_file_of_a_module_lies(root):
    files = {
        "Cargo.toml": package("a"),
        "src/lib.rs": "mod net;",
        "src/net.rs": 'mod tcp; mod udp; mod beside; mod inline { mod deep; } mod r#type; #[path = "x/y.rs"] mod z;',
        **empty("src/net/tcp.rs src/net/udp/mod.rs src/beside.rs src/net/inline/deep.rs src/net/type.rs src/x/y.rs"),
    }
    assert targets(root, "src/net.rs", files) == [
        *["src/net/tcp.rs", "src/net/udp/mod.rs", "unresolved"],
        *["src/net/inline/deep.rs", "src/net/type.rs", "src/x/y.rs"],
    ]


def test_a_use_reaches_the_last_module_on_its_path(root):
    files = {
        "Cargo.toml": package("a"),
        "src/lib.rs": 'mod a; mod b { mod c; } #[cfg(unix)]\n#[path = "sys/unix.rs"]\npub(crate) mod os;',
        "src/a.rs": "use crate::b::c::C; use super::os::fd::Fd; use crate::stray; use std::a; use missing::X;",
        "src/sys/unix.rs": "pub mod fd;",
        **empty("src/b/c.rs src/sys/fd.rs src/stray.rs"),
    }
    assert targets(root, "src/a.rs", files) == ["src/b/c.rs", "src/sys/fd.rs", "src/lib.rs", "external", "unresolved"]


def test_crate_means_the_target_that_declares_the_file(root):
    files = {
        "Cargo.toml": package("my-lib"),
        "src/lib.rs": "pub mod api;",
        "tests/all.rs": "mod common;",
        "tests/common/mod.rs": 'use crate::X; use super::Y; use my_lib::api::Z; const A: &str = include_str!("a.txt");',
        **empty("src/api.rs tests/common/a.txt"),
    }
    found = targets(root, "tests/common/mod.rs", files)
    assert found == ["tests/all.rs", "tests/all.rs", "src/api.rs", "tests/common/a.txt"]


def test_crates_of_a_workspace(root):
    dependencies = """
[dependencies]
shared.workspace = true
alias = { package = "real", path = "../real" }
published = "1"
patched = "1"
far = { path = "../../far" }
"""
    files = {
        "Cargo.toml": '[workspace.dependencies]\nshared = { path = "shared" }\n[patch.crates-io]\npatched.path = "fix"',
        "app/Cargo.toml": package("app", dependencies),
        "app/src/main.rs": "use common::A; use alias::B; use published::C; use patched::D; extern crate far;",
        "shared/Cargo.toml": package("shared", '[lib]\nname = "common"\npath = "root.rs"'),
        "real/Cargo.toml": package("real"),
        "fix/Cargo.toml": package("patched"),
        "published/Cargo.toml": package("published"),
        **empty("shared/root.rs real/src/lib.rs published/src/lib.rs fix/src/lib.rs"),
    }
    found = targets(root, "app/src/main.rs", files)
    assert found == ["shared/root.rs", "real/src/lib.rs", "external", "fix/src/lib.rs", "outside"]


def test_in_the_first_edition_a_path_starts_at_the_root(root):
    files = {"Cargo.toml": '[package]\nname = "a"', "src/lib.rs": "mod a; mod b;", "src/a.rs": "use b::B;"}
    assert targets(root, "src/a.rs", files | empty("src/b.rs")) == ["src/b.rs"]


def test_a_broken_manifest_is_named_and_modules_still_resolve(root, tools):
    write_tree(root, {"Cargo.toml": "[package", "src/lib.rs": "mod a;\nuse crate::a::run;", "src/a.rs": "fn run() {}"})
    assert "not valid TOML" in tools("project_index_status")["text"]
    edges = tools("project_imports", file="src/lib.rs", direction="out")["edges"]
    assert {edge["target"] for edge in edges} == {"src/a.rs"}
