"""Texts to calibrate the token estimator on: a project's files, and answers made from them."""

import base64
import json
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

SOURCE = {
    ".py": "Python", ".ts": "TypeScript", ".tsx": "TypeScript", ".js": "JavaScript", ".go": "Go", ".rs": "Rust",
    ".java": "Java", ".kt": "Kotlin", ".c": "C, C++", ".h": "C, C++", ".cc": "C, C++", ".cs": "C#", ".rb": "Ruby",
    ".php": "PHP",
}  # fmt: skip
OTHER = {".md": "prose", ".rst": "prose", ".json": "JSON", ".po": "translations", ".html": "markup", ".css": "markup"}
MOST_FILES = 120
LEAST_BYTES, MOST_CHARACTERS = 200, 40_000
ANSWERS = 12
HAN = re.compile("[\u4e00-\u9fff]")
DEFINITION = re.compile(r"\s*(?:(?:export|pub|async) )*(?:def|class|func|fn|function|fun|public|private|static) ")


class Sample(NamedTuple):
    kind: str
    text: str


def samples_of(project: Path) -> list[Sample]:
    """The same samples on every run: at most MOST_FILES of each kind of file."""
    chance = random.Random(project.name)
    by_kind = defaultdict(list)
    for file in sorted(project.rglob("*")):
        if (kind := (SOURCE | OTHER).get(file.suffix)) and file.is_file() and file.stat().st_size >= LEAST_BYTES:
            by_kind[kind].append(file)
    samples, sources = [], {}
    for kind, files in by_kind.items():
        for file in chance.sample(files, min(len(files), MOST_FILES)):
            text = file.read_text("utf-8", "replace")[:MOST_CHARACTERS]
            if kind == "JSON" and chance.random() < 0.3:
                text = re.sub(r"\n\s*", "", text).replace('": ', '":')
            if kind == "translations":
                text = "\n".join(re.findall(r'^msgstr\S* "(.+)"', text, re.MULTILINE))
            chinese = len(HAN.findall(text)) > len(text) / 8 and not re.search("[ぁ-ん]", text)
            if len(text) >= LEAST_BYTES / 2:
                samples.append(Sample("Chinese" if chinese else kind, text))
            if file.suffix in SOURCE:
                sources[file.relative_to(project).as_posix()] = text.split("\n")
    if len(sources) >= 10:
        for _ in range(ANSWERS):
            samples += _answers(sources, chance)
    return [*samples, *_data(chance)]


def _answers(sources: dict[str, list[str]], chance: random.Random) -> list[Sample]:
    paths = sorted(chance.sample(sorted(sources), min(len(sources), 25)))
    places = "\n".join(f"{path}:{chance.randint(1, len(sources[path]))}" for path in paths)
    folders = defaultdict(list)
    for path in paths:
        folder, _, name = path.rpartition("/")
        lines = sorted(chance.choices(range(1, len(sources[path]) + 1), k=chance.randint(0, 5)))
        folders[folder].append(f"{name}:{','.join(map(str, lines))}".rstrip(":"))
    grouped = "\n".join(f"{folder}/ {' '.join(names)}" for folder, names in folders.items())
    outline, names, matches, uses = [], [], [], []
    for path in paths[:: max(len(paths) // 6, 1)]:
        numbered = list(enumerate(sources[path], 1))
        for lines in (outline, names, uses):
            lines.append(path)
        for number, line in [(number, line) for number, line in numbered if DEFINITION.match(line)][:30]:
            outline.append(f"{' ' * line[0].isspace()}{number}-{number + chance.randint(1, 40)} {line.strip(' :{')}")
            names[-1] += "".join(f" {name}:{number}" for name in re.findall(r"(\w+)\(", line)[:1])
        filled = [(number, line[:240]) for number, line in numbered if len(line.strip()) > 10]
        for number, line in sorted(chance.sample(filled, min(len(filled), 8))):
            matches.append(f"{path}:{number}:{line}")
            uses.append(f" {number} {line.strip()}")
    return [
        Sample("answer: paths", places),
        Sample("answer: paths", grouped),
        Sample("answer: outline", "\n".join(outline)),
        Sample("answer: outline", "\n".join(names)),
        Sample("answer: grep -n", "\n".join(matches)),
        Sample("answer: grep -n", "\n".join(uses)),
    ]


def _data(chance: random.Random) -> list[Sample]:
    """What lock files, bundles and logs hold besides words."""
    digits = chance.randint(1, 9)
    texts = [
        base64.b64encode(chance.randbytes(900)).decode(),
        "\n".join(chance.randbytes(20).hex() for _ in range(30)),
        json.dumps([round(chance.uniform(-99, 999), digits) for _ in range(200)]),
        " ".join(chr(chance.randint(0x1F600, 0x1F64F)) for _ in range(100)),
    ]
    return [Sample("hashes, numbers, emoji", text) for text in texts]
