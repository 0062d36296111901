import pytest

from ctxe_index.model.answers import qualified
from tests.index.languages.checks import facts_of


def declared(source):
    return [f"{each.line}-{each.end_line} {each.kind} {qualified(each)}" for each in facts_of("a.sql", source).symbols]


def test_tables_and_their_columns():
    source = """
        -- Who buys.
        CREATE TABLE IF NOT EXISTS shop."Users" (
          id int PRIMARY KEY, -- it's, the key
          key varchar(20) DEFAULT 'a,);',
          price numeric(10, 2)
            CHECK (price > 0),
          CONSTRAINT one UNIQUE (key),
          KEY `by_price` (price)
        );
        ALTER TABLE ONLY shop."Users" ADD COLUMN age int, ADD CONSTRAINT c CHECK (1);
        create unique index by_key on shop."Users" (key);
        CREATE TYPE mood AS ENUM ('a', 'b');
        CREATE MATERIALIZED VIEW totals AS
          SELECT 1;
        INSERT INTO notes VALUES ('create table decoy (a int);');
    """
    assert declared(source) == [
        "2-9 table shop.Users",
        "3-3 field shop.Users.id",
        "4-4 field shop.Users.key",
        "5-6 field shop.Users.price",
        "10-10 field shop.Users.age",
        "11-11 variable by_key",
        "12-12 enum mood",
        "13-14 table totals",
    ]
    assert facts_of("a.sql", source).symbols[0].start_line == 1


@pytest.mark.parametrize(
    "routine",
    [
        "CREATE FUNCTION f() RETURNS trigger AS $b$\nBEGIN CREATE TABLE tmp(a int);\nEND; $b$ LANGUAGE plpgsql;",
        "CREATE TRIGGER f AFTER INSERT ON t BEGIN\nSELECT CASE WHEN 1 THEN 2 END;\nEND;",
        "CREATE PROCEDURE f() BEGIN\nIF 1 THEN SELECT 1; END IF;\nEND;",
        "CREATE PROC [f] @a int AS\nSELECT 1;\nCREATE TABLE tmp(a int);\nGO",
        "CREATE PROCEDURE f IS a int;\nBEGIN NULL;\nEND;\n/",
    ],
)
def test_a_routine_holds_its_statements(routine):
    assert declared(f"{routine}\nCREATE VIEW v AS SELECT 1;\n")[0] == "1-3 function f"
    assert [row.split()[-1] for row in declared(f"{routine}\nCREATE VIEW v AS SELECT 1;\n")] == ["f", "v"]


def test_mysql():
    source = r"""
        INSERT INTO `t` VALUES ('it\'s');
        DELIMITER $$
        CREATE DEFINER=`a`@`b` PROCEDURE `f`() BEGIN SELECT 1;
        END$$
        CREATE PROCEDURE g() BEGIN END$$
        DELIMITER ;
        create table `u` (`a` int) ENGINE=InnoDB;
    """
    assert declared(source) == ["3-4 function f", "5-5 function g", "7-7 table u", "7-7 field u.a"]


def test_a_block_that_guards_a_statement_and_the_data_of_a_dump():
    source = (
        "DO $$ BEGIN\n CREATE TYPE m AS ENUM ('a');\nEND $$;\nCOPY t FROM stdin;\nit's\n\\.\ncreate view v as select 1;"
    )
    assert declared(source) == ["2-2 enum m", "7-7 table v"]


def test_rows_of_data_move_no_line():
    rows = "INSERT INTO t VALUES (1, 'a');\n" * 20 + "INSERT INTO t VALUES\n" + "  (1, 'it''s'),\n" * 20 + "(2);\n"
    assert declared(f"CREATE TABLE t ();\n{rows}CREATE TABLE u ();") == ["1-1 table t", "44-44 table u"]


def test_named_queries():
    assert declared("-- name: One :one\nSELECT 1\nFROM t;\n\n-- name: Two :many\nSELECT 2;\n") == [
        "1-3 function One",
        "5-6 function Two",
    ]


def test_a_broken_statement_costs_no_other():
    source = "CREATE TABLE a (\n x text DEFAULT 'open,\nCREATE TABLE b (y int\nCREATE TABLE c (z int);\n"
    assert [row.split()[-1] for row in declared(source)] == ["a", "a.x", "b", "b.y", "c", "c.z"]
