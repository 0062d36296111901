"""One language's symbols against Universal Ctags, and its navigation against another language server.

    python -m tests.bench.languages symbols FOLDER LANGUAGE [--misses]
    python -m tests.bench.languages key FOLDER LANGUAGE --server COMMAND > KEY
    python -m tests.bench.languages definitions FOLDER KEY [--misses]
    python -m tests.bench.languages references FOLDER KEY [--misses]

`tests.bench.keys` describes a key, and has makers for Java, Kotlin and C#.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import psutil

from ctxe_index.base.source import decode
from ctxe_index.model.languages import language_of
from ctxe_index.syntax.parsing import parse, text_of
from tests.bench.peer import serving
from tests.bench.score import accuracy, list_misses, show
from tests.support import indexed

GRAMMARS = {"shell": ("bash",), "csharp": ("c_sharp",), "c#": ("c_sharp",), "php": ("php", "language_php")}
CTAGS_CALLABLES = "func function method methodSpec singletonMethod"
CTAGS_TYPES = "annotation class enum interface object struct talias trait type typealias typedef union"
CTAGS_HEADINGS = "chapter section subsection subsubsection l4subsection l5subsection"
CTAGS_KINDS = f"{CTAGS_CALLABLES} {CTAGS_TYPES} {CTAGS_HEADINGS}".split()
IDLE_SECONDS = 3


def settle(server):
    """Wait until it has stopped working. A server that is still loading answers with nothing."""
    process, before = psutil.Process(server.process.pid), -1.0
    while (spent := sum(process.cpu_times()[:4])) - before > 0.05 or is_building(process):
        before = spent
        server.ask("workspace/symbol", params={"query": "\0"})  # Drains its notifications.
        time.sleep(IDLE_SECONDS)


def is_building(server):
    try:
        return any(child.status() == psutil.STATUS_RUNNING for child in server.children(recursive=True))
    except psutil.NoSuchProcess:
        return True


def files_of(view, language):
    return [path for path in view.files() if (found := language_of(path)) and found.name == language]


def identifiers(root, path, language):
    source = decode((root / path).read_bytes()).encode()
    waiting = [parse(source, *GRAMMARS.get(language, (language,)))]
    while waiting:
        node = waiting.pop()
        waiting += node.named_children
        if not node.child_count and (node.type.endswith("identifier") or node.type in ("name", "constant")):
            row, column = node.start_point
            before = source[node.start_byte - column : node.start_byte].decode()
            kind = "member" if before.rstrip().endswith((".", "->")) else "path" if before.endswith("::") else "name"
            character = len(before.encode("utf-16-le")) // 2
            yield {"path": path, "line": row, "character": character, "name": text_of(node), "class": kind}


def is_resolved_use(server, place, targets):
    """clangd leads from a definition to its prototype and back. Where it compiled nothing it guesses, with no hover."""
    server.show(targets[0]["path"])
    if any(other.items() <= place.items() for other in targets + server.locate("definition", targets[0])):
        return False
    return bool(server.ask_at("hover", place))


def key(options):
    """Samples uniformly among the identifiers that the server resolves inside the project, declarations aside."""
    with indexed(options.folder) as view:
        listed, paths = set(view.files()), files_of(view, options.language)
    places = [place for path in paths for place in identifiers(options.folder, path, options.language)]
    random.Random(options.seed).shuffle(places)
    uses, outside, declarations = [], [], {}
    with serving(options.folder, options.server) as server:
        server.show(places[0]["path"])
        settle(server)
        for place in places:
            server.show(place["path"])
            targets = server.locate("definition", place)
            if targets and all(target["path"] in listed for target in targets):
                if is_resolved_use(server, place, targets):
                    uses.append({**place, "targets": targets})
            elif targets and all(target["path"].startswith("../") for target in targets):
                outside.append(place)
            if len(uses) == options.count:
                break
        for use in uses:
            target = use["targets"][0]
            # Most names are local, and the references of those say little.
            if target["path"] != use["path"] and target["character"] and len(declarations) < options.count // 6:
                declarations[str(target)] = {**target, "name": use["name"], "uses": server.uses_of(use)}
    json.dump({"definitions": uses, "outside": outside, "references": list(declarations.values())}, sys.stdout)


def plain(name):
    """`operator ==` is `operator==`, and C#'s `IList.Add` is `Add`."""
    return name.rpartition(".")[2].replace(" ", "")


def symbols(options):
    with indexed(options.folder) as view:
        paths = files_of(view, options.language)
        ours = {(path, plain(symbol.name), symbol.line) for path in paths for symbol in view.symbols_in(path)}
    command = ["ctags", "--output-format=json", "--fields=NFnK", "--extras=-{anonymous}", "-f", "-", "-L", "-"]
    output = subprocess.run(command, cwd=options.folder, input="\n".join(paths).encode(), capture_output=True).stdout
    tags = [tag for tag in map(json.loads, output.splitlines()) if tag.get("kind") in CTAGS_KINDS]
    # Ctags keeps a heading's markup in its name, so those count by line.
    titled = {(path, line) for path, _, line in ours} if options.language == "markdown" else set()
    missed = [tag for tag in tags if (tag["path"], plain(tag["name"]), tag["line"]) not in ours]
    missed = [tag for tag in missed if (tag["path"], tag["line"]) not in titled]
    for tag in missed if options.misses else ():
        print(f"{tag['path']}:{tag['line']} {tag['kind']} {tag['name']}")
    print(f"recall {1 - len(missed) / len(tags):.4f} of {len(tags)} tags in {len(paths)} files")


def definitions(options):
    _score(accuracy.definitions, options)


def references(options):
    _score(accuracy.references, options)


def _score(measure, options):
    if options.misses:
        list_misses()
    with serving(options.folder) as server:
        show(options.folder.name, measure(server, json.loads(options.key.read_bytes())))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run in (symbols, key, definitions, references):
        command = commands.add_parser(run.__name__, help=run.__doc__)
        command.set_defaults(run=run)
        command.add_argument("folder", type=lambda folder: Path(folder).resolve())
        if run in (symbols, key):
            command.add_argument("language")
        else:
            command.add_argument("key", type=Path)
        if run is key:
            command.add_argument("--server", required=True)
            command.add_argument("--count", type=int, default=300)
            command.add_argument("--seed", type=int, default=0)
        else:
            command.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
