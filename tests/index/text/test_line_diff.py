from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.text.line_diff import matching

LINES = st.lists(st.sampled_from("abcdefghij"), max_size=30)


@given(LINES, LINES)
def test_kept_lines_are_equal_and_in_order(old, new):
    kept = sorted(matching(old, new).items())
    assert all(new[at] == old[was] for at, was in kept)
    assert [was for _, was in kept] == sorted({was for _, was in kept})


@given(st.lists(st.booleans(), max_size=60))
def test_every_distinct_line_that_stayed_is_kept(edits):
    new = [f"new {at}" if is_edited else at for at, is_edited in enumerate(edits)]
    assert matching(range(len(edits)), new) == {at: at for at, is_edited in enumerate(edits) if not is_edited}


def test_repeated_lines_between_anchors_are_kept():
    assert matching("x}a}b}y", "z}a}b}w") == {at: at for at in range(1, 6)}
