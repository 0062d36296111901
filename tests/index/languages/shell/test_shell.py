import pytest

from tests.index.languages.checks import empty, outline, targets
from tests.index.queries.navigation.fixture import check_definition, check_references, project


def test_symbols():
    source = """
        #!/bin/sh
        # The limit.
        declare -r LIMIT=3
        NAME=a; NAME=b
        ONCE=1 command
        # Reports.
        disk::usage() {
          inner() { count=1; }
          cat <<TEXT
        text() { :; }
        TEXT
        }
        if true; then function rotate-logs { :; }; fi
    """
    assert outline("a.sh", source) == [
        "constant LIMIT 2-3",
        "variable NAME 4-4",
        "function disk::usage 6-12",
        "  function disk::usage.inner 8-8",
        "function rotate-logs 13-13",
    ]


def test_a_broken_function_costs_only_its_lines():
    source = 'one() {\n  echo "unclosed\n  if x; then\n}\ntwo() {\n  echo "fine"\n}\n'
    assert outline("a.sh", source) == ["function one 1-4", "function two 5-7"]


@pytest.mark.parametrize(
    ("script", "reached"),
    [
        ('source "$(dirname "$0")/lib.sh"', "bin/lib.sh"),
        (". `dirname $0`/../lib.sh", "lib.sh"),
        ('. "${BASH_SOURCE[0]%/*}/lib.sh"', "bin/lib.sh"),
        ('D="$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" &>/dev/null && pwd -P)"\n. "$D/lib.sh"', "bin/lib.sh"),
        ('S=$(readlink -f "$0"); readonly T=$(dirname $(dirname $S))\nf() { . ${T}/lib.sh; }', "lib.sh"),
        (': "${TOP:=${0%/*}/..}"\n. "${TOP?}/lib.sh"', "lib.sh"),
        ('. "$(git rev-parse --show-toplevel)/lib.sh"', "lib.sh"),
        ('cd "$(dirname "$0")" || exit\n. ./lib.sh', "bin/lib.sh"),
        ("# shellcheck source=bin/lib.sh\n. $LIB", "bin/lib.sh"),
        ("# shellcheck source-path=SCRIPTDIR/..\n. $TOP/lib.sh", "lib.sh"),
        (". bin/lib.sh", "bin/lib.sh"),
        (". ./lib.sh", "unresolved"),
        ('. "$UNKNOWN/bin/lib.sh"', "unresolved"),
        ('D=bin; for D in a b; do . "$D/lib.sh"; done', "unresolved"),
        (". ~/lib.sh", "outside"),
        (". /etc/profile", "outside"),
        (". gettext.sh", "external"),
    ],
)
def test_what_a_source_command_reaches(root, script, reached):
    assert targets(root, "bin/run.sh", {"bin/run.sh": script, **empty("lib.sh bin/lib.sh")}) == [reached]


def test_a_function_is_used_by_the_scripts_that_share_its_shell():
    check_references("""
        #- log.sh
        $0say() { :; }
        #- main.sh
        . ./log.sh; . ./step.sh
          say "$(say)" say; trap say EXIT
        # ^^^    ^^^             ^^^
        #- step.sh
        step() { say; }
        #        ^^^
        #- computed.sh
        . "$LIB/log.sh"; say "$say"
        #                ~~~
        #- unrelated.sh
        say() { :; }; say
    """)


def test_a_script_without_an_extension_is_searched():
    with project("""
        #- log.sh
        $0say() { :; }
        #- bin/run
        #!/usr/bin/env bash
        say
        #- bin/other
        #!/bin/sh
        essay
        #- bin/tool
        #!/usr/bin/env python
        say
        #- NOTES
        say
        #- log.bats
        say
    """) as (navigator, (cursor,), _, _):
        assert {use.path for use in navigator.references(*cursor).possible} == {"bin/run", "log.bats"}


def test_a_local_variable_hides_a_global_one():
    check_definition("""
        #- a.sh
        name=global
        f() {
          local name=local
          #     ^^^^
          $0name=again; echo "${$0name:-x}"
        }
    """)


@pytest.mark.parametrize("word", ['"${list%%]*}"', r'${text#*{\"name\":\""$key"\",\"value\":\"}'])
def test_a_pattern_that_the_grammar_lacks_hides_no_call(word):
    check_references(f"""
        #- a.sh
        $0say() {{ :; }}
        add() {{
          if true; then
            rest={word}
          fi
          say "done"
        # ^^^
        }}
    """)
