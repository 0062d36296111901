"""Hypothesis strategies for JSON documents, and for the ways to page through and to damage them."""

import json

from hypothesis import strategies as st

from ctxe_index.readers.json.page import Limits
from ctxe_index.readers.json.scanner import LOOKAHEAD

KEYS = st.sampled_from(["a", "b", "", "0", "1", "é/~"])
STRINGS = st.text('a,:"\\[]{} \n/*é中😀', max_size=12)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | STRINGS,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS | STRINGS, inner, max_size=5),
    max_leaves=25,
)
DOCUMENTS = st.builds(
    lambda value, indent, escaped: json.dumps(value, indent=indent, ensure_ascii=escaped).encode(),
    st.lists(VALUES, min_size=1, max_size=3) | st.dictionaries(KEYS, VALUES) | VALUES,
    st.sampled_from([None, 1]),
    st.booleans(),
)
LIMITS = st.builds(
    lambda entries, has_room, haste: Limits(entries, lambda _: has_room, **haste),
    st.integers(1, 4),
    st.booleans(),
    st.fixed_dictionaries({"scan_bytes": st.integers(LOOKAHEAD, 60)})
    | st.sampled_from([{}, {}, {"seconds": 0}, {"spare_bytes": 3, "patient_bytes": 0}]),
)
SPLICES = st.sampled_from([b"", b"\xff", b"\xc3", b"NaN", b"\\u", *(bytes([byte]) for byte in b',:"\\[]{}0-.e \n')])
