import pytest

from ctxe_server.lsp.markdown import doc_as_markdown


@pytest.mark.parametrize(
    "marked",
    [
        "Prose that\nwraps stays joined.",
        "Adds.¶\n:param a: the first,\n    wrapped¶\n:returns: the sum",
        "Adds.\n\n@param a the first¶\n@return the sum",
        "\\param a the first¶\n\\return the sum",
        "Args:¶\n    a (int): the first¶\n    *rest: the others\n\nReturns:\n    The sum.",
        "a : int\n    The first.¶\nb : int",
        "```py\nx: int\n@wraps\n>>> 1\n```",
    ],
)
def test_fields_are_kept_apart_and_prose_and_code_are_left_alone(marked):
    assert doc_as_markdown(marked.replace("¶", "")) == marked.replace("¶", "  ")


def test_an_example_keeps_its_lines_and_is_no_quotation():
    assert doc_as_markdown(">>> add(1, 2)\n3\n\nThat is\nall.") == "\\>>> add(1, 2)  \n3\n\nThat is\nall."
