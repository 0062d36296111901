"""Small pieces of wording that answers share."""

from collections import Counter
from collections.abc import Iterable

_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)}
UNSAVED = " (unsaved)"
UNCERTAIN_END = " (syntax error: its end is uncertain)"


def shown(name: str) -> str:
    """A path or name for one line of text: a newline or terminal escape in it is spelled out."""
    return name if name.isprintable() else name.translate(_CONTROLS)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def around(line: str, column: int, width: int, *, is_cut: bool = False) -> str:
    """A line without its indentation. A long one is cut so that the column stays in it."""
    start = column - width // 3
    if len(line.strip()) > width and start > len(line) - len(line.lstrip()):
        line, is_cut = line[start : start + width], True
    return clipped("…" * is_cut + line.strip(), width)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def by_folder(paths: Iterable[str] | Counter[str], most: int = 8) -> str:
    """Counts by folder, at the depth where the paths first spread out: "src/db/ 40, src/web/ 7, others 2"."""
    folders: Counter[tuple[str, ...]] = Counter()
    for path, count in Counter(paths).items():
        folders[tuple(path.split("/")[:-1])] += count
    counts: Counter[tuple[str, ...]] = Counter()
    for depth in range(1, max(map(len, folders), default=0) + 2):
        deeper: Counter[tuple[str, ...]] = Counter()
        for folder, count in folders.items():
            deeper[folder[:depth]] += count
        if counts and sum(count for _, count in deeper.most_common(most)) < folders.total() / 2:
            break  # Most would be "others".
        counts = deeper
        if max(counts.values(), default=0) <= 0.7 * folders.total():
            break
    top = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most]
    parts = [f"{shown('/'.join(folder)) or '.'}/ {count}" for folder, count in top]
    others = counts.total() - sum(count for _, count in top)
    return ", ".join([*parts, f"others {others}"] if others else parts)


def folder_lines(entries: Iterable[tuple[str, str]]) -> list[str]:
    """One line for each folder, from (path, note) pairs: "src/db/ models.py:3 query.py:9"."""
    folders: dict[str, list[str]] = {}
    for path, note in entries:
        folder, _, name = shown(path).rpartition("/")
        folders.setdefault(folder, []).append(_word(name) + note)
    lines = []
    for folder, names in folders.items():
        if len(names) == 1 and folder and " " not in folder and not names[0].startswith('"'):
            lines.append(f"{folder}/{names[0]}")
        else:
            lines.append(" ".join([_word(folder + "/"), *names] if folder else names))
    return lines


def _word(name: str) -> str:
    return f'"{name}"' if " " in name else name
