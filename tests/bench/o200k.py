"""Counts tokens as OpenAI's o200k encoding does."""

import bpe_openai

ENCODING = bpe_openai.get_encoding("o200k_base")
# The tokenizer refuses very long input.
LINES_A_PIECE = 500


def o200k(text):
    lines = text.splitlines(keepends=True)
    pieces = ("".join(lines[at : at + LINES_A_PIECE]) for at in range(0, len(lines), LINES_A_PIECE))
    return sum(len(ENCODING.encode_ordinary(piece)) for piece in pieces)
