"""Three scripted ways to answer a question about code. Each returns what it read, and whether that holds the answer."""

import json
import re
import subprocess
from pathlib import Path, PurePosixPath
from typing import NamedTuple

READ_LINES = 60
# An agent narrows its search rather than read on for ever, so ripgrep's script is then given the right place.
MAX_WRONG_READS = 3
CONTINUATION = re.compile(r"(project_\w+) (\{.*\})$", re.MULTILINE)


class Place(NamedTuple):
    path: str
    line: int = 0
    """From 1; 0 for a whole file."""


class Question(NamedTuple):
    kind: str
    name: str
    """With its class, for a method to show."""
    at: Place
    answer: list[Place]
    """Every line of the function, every caller or importer; or the declarations, of which any one will do."""

    @property
    def word(self):
        return self.name.rpartition(".")[2]


class Outcome(NamedTuple):
    texts: list[str]
    right: bool


def lines_of(root, path):
    return Path(root, path).read_text("utf-8").split("\n")


def with_whole_files(question, root):
    places = question.answer[:1] if question.kind == "definition" else question.answer
    return Outcome(["\n".join(lines_of(root, path)) for path in sorted({place.path for place in places})], True)


def with_tools(question, root, client):
    """Only the arguments of the default MCP list, and the continuations that answers spell out."""
    texts = []

    def ask(tool, **arguments):
        result = client.call(tool, arguments)
        texts.append(result["text"])
        return result

    def follow(is_right):
        """Agents rarely ask twice, but a cut answer is not a right one until they do."""
        asked = set()
        while not is_right("\n".join(texts)):
            offered = [call for text in texts for call in CONTINUATION.findall(text) if call not in asked]
            if not offered:
                return False
            asked.add(offered[0])
            ask(offered[0][0], **json.loads(offered[0][1]))
        return True

    path, line = question.at
    if question.kind == "function":
        if "candidates" in ask("project_read", symbol=question.name):
            ask("project_read", path=f"{path}:{line}")
        source = lines_of(root, path)
        return Outcome(
            texts, follow(lambda text: all(source[each.line - 1].strip() in text for each in question.answer))
        )
    if question.kind == "definition":
        return Outcome(texts, any(not set(places).isdisjoint(question.answer) for places in _leads(question, ask)))
    if question.kind == "callers":
        ask("project_references", symbol=question.name, file=path, line=line)
    else:
        ask("project_imports", file=path)
    return Outcome(texts, follow(lambda text: all(_is_named(place, text) for place in question.answer)))


def _leads(question, ask):
    """The places that each further call shows: the declaration; the code around the use; the name's declarations."""
    path, line = question.at
    found = ask("project_references", symbol=question.name, file=path, line=line)["definition"]
    yield [Place(found["file"], found["line"])] if found else []
    parts = ask("project_read", path=f"{path}:{line}")["parts"]
    yield [Place(path, shown) for part in parts for shown in range(part["line"], part["endLine"] + 1)]
    yield [
        Place(hit["file"], hit["line"]) for hit in ask("project_symbols_find", name=question.name, exact=True)["hits"]
    ]


def with_ripgrep(question, root, *, wrong_reads=MAX_WRONG_READS):
    """A list of callers or importers is right if it holds every true one. Sifting out the false ones is free."""
    types = ["-tpy"] if question.at.path.endswith(".py") else ["-tts", "-tjs"]
    search = ["rg", "-nwF", "-M240", "--sort=path", *types, "--", question.word]
    found = subprocess.run(search, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8").stdout
    rows = (row.split(":", 2) for row in found.split("\n") if row)
    hits = {Place(path, int(line)): text for path, line, text in rows}
    if question.kind in ("callers", "importers"):
        listed = {*hits, *(Place(place.path) for place in hits)}
        return Outcome([found], listed.issuperset(question.answer))
    wanted = question.answer[:1] if question.kind == "function" else question.answer
    declaring = {place for place, text in hits.items() if _looks_declared(question.word, text)}
    if question.kind == "definition" and declaring and declaring.issubset(wanted):
        return Outcome([found], True)
    near = question.at.path if question.kind == "definition" else None
    likeliest = sorted(hits, key=lambda place: (place not in declaring, place.path != near))
    right = next((place for place in likeliest if place in wanted), None)
    wrong = likeliest[: likeliest.index(right) if right else None][:wrong_reads]
    last = question.answer[-1].line if question.kind == "function" else right and right.line
    reads = [Place(right.path, start) for start in range(right.line, last + 1, READ_LINES)] if right else []
    windows = ["\n".join(lines_of(root, path)[line - 1 :][:READ_LINES]) for path, line in wrong + reads]
    return Outcome([found, *windows], right is not None)


def _looks_declared(word, text):
    name = re.escape(word)
    keyword = rf"\b(def|class|function\*?|const|let|var|type|interface|enum)\s+{name}\b"
    assigned = rf"^\s*(self\.|this\.)?{name}\s*(:[^=]*)?=[^=]"
    method = rf"^\s*((async|static|get|set|public|private|protected)\s+)*{name}\s*[(<].*\{{\s*$"
    return re.search(f"{keyword}|{assigned}|{method}", text)


def _is_named(place, text):
    """Answers group by folder and by file, so the file's name and the line's number are looked for apart."""
    return PurePosixPath(place.path).name in text and (not place.line or bool(re.search(rf"\b{place.line}\b", text)))
