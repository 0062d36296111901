"""Rewrites what the grammars lack into something of the same length that they have."""

from ctxe_index.languages.c.heads import Heads, macro_likeness


def simplify(heads: Heads) -> None:
    texts, tokens = heads.texts, heads.tokens
    for at, text in enumerate(texts):
        if text[-1:] == b'"' and macro_likeness(texts[at + 1]) and texts[at - 1] != b"extern":
            heads.drop(at + 1, tokens.after(at + 2) if texts[at + 2] == b"(" else at + 2)
        if text not in _STARTS:
            continue
        match texts[at : at + 3]:
            case [b"if", word, b"(" | b"{"] if word == b"consteval" or macro_likeness(word):
                heads.drop(at + (texts[at + 2] == b"("), at + 2)
            case [b"=", b"{", b"}"] if texts[at + 3] in (b",", b")"):
                heads.drop(at + 2, at + 3)
                heads.code[tokens.starts[at + 1]] = ord("0")
            case [b"=", b"delete", b";" | b"("]:
                heads.drop(at, at + 2 if texts[at + 2] == b";" else tokens.after(at + 2))
            case [b"=", b"nullptr" | b"0", b">" | b","] if texts[at - 1] == b"*":
                heads.drop(at - 1, at + 2)
            case [b"enum", b":", _] if b"{" in texts[at : at + 8]:
                heads.drop(at + 1, texts.index(b"{", at))
            case [b"::", b"*", _] if heads.is_name(at - 1):
                heads.drop(at - 1, at + 1)
            case [b"->", b"*", _] if texts[at - 1] != b"operator":
                heads.drop(at, at + 1)
            case [b"unsigned", b"(", first] if heads.is_cpp and first not in (b"*", b"&"):
                heads.code[tokens.starts[at] : tokens.end(at)] = b"int     "
            case [b"using", b"typename", _]:
                heads.drop(at + 1, at + 2)
            case [b"(", b"this", word] if heads.is_cpp and (heads.is_name(at + 2) or word in (b"auto", b"const")):
                heads.drop(at + 1, at + 2)
            case [b".", b".", b"."] if b"case" in texts[max(at - 3, 0) : at]:
                heads.drop(at, at + 3)
                heads.code[tokens.starts[at]] = ord("-")


_STARTS = frozenset([b"if", b"=", b"enum", b"::", b"->", b"unsigned", b"using", b"(", b"."])
