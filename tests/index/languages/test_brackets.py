import pytest

from ctxe_index.syntax.brackets import without_strays


@pytest.mark.parametrize(
    ("broken", "repaired"),
    [
        ("a {\n  b {\n}\nc {\n}", "a {\n  b  \n}\nc {\n}"),
        ("a {\n  b(\n}\n", "a {\n  b \n}\n"),
        ("a {\n  }\n}\n", "a {\n   \n}\n"),
        ("a {\nc {\n}", "a  \nc {\n}"),
        ("a(b,\n  c) {\n  )\n}", "a(b,\n  c) {\n   \n}"),
        ('a { "{"\n      }', 'a { "{"\n      }'),
    ],
)
def test_only_brackets_with_no_partner_go(broken, repaired):
    assert without_strays(broken.encode(), rb'"[^"]*"') == repaired.encode()
