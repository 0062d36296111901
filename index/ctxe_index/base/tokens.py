"""The token estimator behind every budget, calibrated against o200k.

Tokens mostly end where one kind of character meets another, so each pair of neighbouring bytes costs a
fraction of a token that depends on their two classes. Every cost is positive: a longer text never counts less.
"""

from string import ascii_lowercase, ascii_uppercase, digits

# At most 16, so that the classes of two neighbours fit in one byte. The first takes the bytes that no other names.
CLASSES = {
    "other": b"",
    "lower": ascii_lowercase.encode(),
    "upper": ascii_uppercase.encode(),
    "digit": digits.encode(),
    "blank": b" \t",
    "newline": b"\r\n",
    "joiner": b"_.",
    "opener": b"([{<",
    "closer": b")]}>,;",
    "quote": b"\"'`",
    "rule": b"-=*#~",
    "separator": b"/:",
    # Beyond ASCII, a character's first byte tells its script.
    "latin or emoji": bytes([*range(0xC2, 0xCE), *range(0xF0, 0xF5)]),
    "alphabet": bytes(range(0xCE, 0xE3)),
    "ideograph": bytes(range(0xE3, 0xF0)),
    "continuation": bytes(range(0x80, 0xC0)),
}

# Hundredths of a token. The row is a byte's class, the column the next byte's. `tests.bench.tokens` fits them.
# fmt: off
COSTS = bytes([
     50,  91,  42, 103,  91,  86,  67,  69,   4,  10,  66,  62,  50,  50, 112,  50,  # other
    103,   6,  52,  44,  26, 130,  49,  46,  88,  69,  65,  87,  46,   1,  60,  50,  # lower
    140,  39,  16, 189,   1,  59,  61, 117, 139,  61,  49, 107,  39,  40,  90,  50,  # upper
     17, 152, 249,  22,  43, 147,  82, 101, 118,  33,   8, 222,  52,  51,  71,  50,  # digit
     72,  49,  19, 106,   1,  42,  83,  70,  66,  84,  42,  33,  64,   1,   1,  50,  # blank
     24, 106, 151,  92,  95,   1,  52,  45,  28,  85,  62,   1,  57, 145,   1,  50,  # newline
     83,  54,   6, 119, 144,  88,  30,   1,  33,  18,  57,   1,  30,  46,  51,  50,  # joiner
     45,  48,  17, 129,  92,   1,  12,   1,  35,   6, 135, 115,  50,  63,  54,  50,  # opener
    106,  65,  50,  81,  42,  23,  80,  34,   1,  35,  51,  15,  54,  35,  58,  50,  # closer
     34,  91,  77,  97,   6,   1,   9,   1,   3,   1,  57,  85,  61,  45,  60,  50,  # quote
      2,  93,  25, 141,  69,   1,  59, 135,  47,  11,  13,  11,  50,   1,  50,  50,  # rule
     58,  27,  78,  78,  30,   1,  72,  20,  46,  24,   1,  37,  50,  48,  52,  50,  # separator
     50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  89,  # latin or emoji
     50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,   1,  # alphabet
     50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  50,  55,  # ideograph
    128,  19,  91,  67,  34, 101,   1,  92,  15,  28,  10,  23,  86,  37,  13,   3,  # continuation
])
# fmt: on

_CLASS_OF_BYTE = bytes(
    next((number for number, members in enumerate(CLASSES.values()) if byte in members), 0) for byte in range(256)
)


def estimate_tokens(text: str) -> int:
    return -(-sum(class_pairs(text).translate(COSTS)) // 100)


def class_pairs(text: str) -> bytes:
    """For each byte of the text, 16 times the class of the byte before it, plus its own. The text starts a line."""
    classes = (b"\n" + text.encode(errors="replace")).translate(_CLASS_OF_BYTE)
    # Shifting the whole text as one number pairs every byte with its neighbour, with no loop in Python.
    number = int.from_bytes(classes)
    return (number >> 4 | number).to_bytes(len(classes))[1:]
