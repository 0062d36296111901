"""One language's symbols against Universal Ctags, and its navigation against another language server.

    python -m tests.bench.languages symbols FOLDER LANGUAGE [--misses]
    python -m tests.bench.languages key FOLDER LANGUAGE --server COMMAND > KEY
    python -m tests.bench.languages definitions FOLDER KEY [--misses]
    python -m tests.bench.languages references FOLDER KEY [--misses]

A key is JSON. A place has a `path`, and a `line` and UTF-16 `character` that count from 0. Each of its `definitions` is
a place with a `name`, a `class` and `targets`; each of its `references` is a place with a `name` and `uses`. Under
`outside` it may list places with a `name` whose definition is not in the project, where any answer is wrong.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median
from urllib.parse import urlparse
from urllib.request import url2pathname

import psutil

from ctxe_index.base.source import decode
from ctxe_index.model.languages import language_of
from ctxe_index.syntax.parsing import parse, text_of
from tests.bench.projects import scratch
from tests.support import indexed
from tests.wire import Wire

GRAMMARS = {"shell": ("bash",), "csharp": ("c_sharp",), "c#": ("c_sharp",), "php": ("php", "language_php")}
CTAGS_CALLABLES = "func function method methodSpec singletonMethod"
CTAGS_TYPES = "annotation class enum interface object struct talias trait type typealias typedef union"
CTAGS_HEADINGS = "chapter section subsection subsubsection l4subsection l5subsection"
CTAGS_KINDS = f"{CTAGS_CALLABLES} {CTAGS_TYPES} {CTAGS_HEADINGS}".split()
IDLE_SECONDS = 3


class Peer(Wire):
    """Any language server."""

    def __init__(self, root, command):
        self.root = root
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(shlex.split(command), cwd=root, **pipes)
        self._opened = set()

    def show(self, path):
        if path not in self._opened:
            self._opened.add(path)
            document = {"uri": (self.root / path).as_uri(), "languageId": language_of(path).name, "version": 1}
            self.notify("textDocument/didOpen", {"textDocument": {**document, "text": text_in(self.root, path)}})

    def settle(self):
        """Wait until it has stopped working. A server that is still loading answers with nothing."""
        server, before = psutil.Process(self.process.pid), -1.0
        while (spent := sum(server.cpu_times()[:4])) - before > 0.05 or is_building(server):
            before = spent
            self.ask("workspace/symbol", params={"query": "\0"})  # Drains its notifications.
            time.sleep(IDLE_SECONDS)


def is_building(server):
    try:
        return any(child.status() == psutil.STATUS_RUNNING for child in server.children(recursive=True))
    except psutil.NoSuchProcess:
        return True


def text_in(root, path):
    return decode((root / path).read_bytes())


def files_of(view, language):
    return [path for path in view.files() if (found := language_of(path)) and found.name == language]


def ask_at(server, method, place, **fields):
    position = {"line": place["line"], "character": place["character"]}
    document = {"uri": (server.root / place["path"]).as_uri()}
    reply = server.ask(f"textDocument/{method}", params={"textDocument": document, "position": position, **fields})
    return reply.get("result")


def locate(server, method, place, **fields):
    """The places that a server answers with. The path is None outside the project."""
    answer = ask_at(server, method, place, **fields) or []
    places = []
    for location in answer if isinstance(answer, list) else [answer]:
        file = Path(url2pathname(urlparse(location.get("uri") or location["targetUri"]).path))
        start = (location.get("range") or location["targetSelectionRange"])["start"]
        path = file.relative_to(server.root).as_posix() if file.is_relative_to(server.root) else None
        places.append({"path": path, **start})
    return places


def uses_of(server, place):
    return locate(server, "references", place, context={"includeDeclaration": False})


def lines(places):
    return {(place["path"], place["line"]) for place in places}


def spelled(places):
    return " ".join(f"{path}:{line + 1}" for path, line in sorted(places, key=str))


def identifiers(root, path, language):
    source = text_in(root, path).encode()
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
    if any(other.items() <= place.items() for other in targets + locate(server, "definition", targets[0])):
        return False
    return bool(ask_at(server, "hover", place))


def key(options):
    """Samples uniformly among the identifiers that the server resolves inside the project, declarations aside."""
    with indexed(options.folder) as view:
        listed, paths = set(view.files()), files_of(view, options.language)
    places = [place for path in paths for place in identifiers(options.folder, path, options.language)]
    random.Random(options.seed).shuffle(places)
    uses, outside, declarations = [], [], {}
    with Peer(options.folder, options.server) as server:
        server.initialize().show(places[0]["path"])
        server.settle()
        for place in places:
            server.show(place["path"])
            targets = locate(server, "definition", place)
            if targets and all(target["path"] in listed for target in targets):
                if is_resolved_use(server, place, targets):
                    uses.append({**place, "targets": targets})
            elif targets and not any(target["path"] for target in targets):
                outside.append(place)
            if len(uses) == options.count:
                break
        for use in uses:
            target = use["targets"][0]
            # Most names are local, and the references of those say little.
            if target["path"] != use["path"] and target["character"] and len(declarations) < options.count // 6:
                declarations[str(target)] = {**target, "name": use["name"], "uses": uses_of(server, use)}
        server.ask("shutdown")
        server.notify("exit", None)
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
    """Right: a true target, and nothing in another file. Wrong: an answer with no true target."""
    verdicts, truth = defaultdict(Counter), json.loads(options.key.read_bytes())
    with scratch() as home, Wire(options.folder, home) as server:
        server.initialize().tool("project_index_status")
        for use in truth["definitions"]:
            true, given = lines(use["targets"]), lines(locate(server, "definition", use))
            if given & true:
                verdict = "right" if {path for path, _ in given} <= {path for path, _ in true} else "among others"
            else:
                verdict = "wrong" if given else "silent"
            for kind in (use["class"], "all"):
                verdicts[kind][verdict] += 1
            if options.misses and verdict != "right":
                code = text_in(options.folder, use["path"]).split("\n")[use["line"]].strip()[:100]
                print(f"{verdict} {spelled(lines([use]))} {use['name']} | {code} | {spelled(true)} | {spelled(given)}")
        answered = [(use, given) for use in truth.get("outside", ()) if (given := locate(server, "definition", use))]
    for use, given in answered if options.misses else ():
        print(f"outside {spelled(lines([use]))} {use['name']} | {spelled(lines(given))}")
    if "outside" in truth:
        print(f"declared outside ({len(truth['outside'])}): {len(answered)} answered")
    for kind, counts in sorted(verdicts.items()):
        shares = (f"{verdict} {counts[verdict] / counts.total():.3f}" for verdict in ("right", "wrong", "silent"))
        print(f"{kind} ({counts.total()}):", ", ".join(shares))


def references(options):
    """Precision and recall of the certain uses by line, averaged over declarations."""
    precisions, recalls, seconds = [], [], []
    with scratch() as home, Wire(options.folder, home) as server:
        server.initialize().tool("project_index_status")
        for symbol in json.loads(options.key.read_bytes())["references"]:
            own, start = lines([symbol]), time.perf_counter()
            true, given = lines(symbol["uses"]) - own, lines(uses_of(server, symbol)) - own
            seconds.append(time.perf_counter() - start)
            precisions += [len(true & given) / len(given)] if given else []
            recalls += [len(true & given) / len(true)] if true else []
            for fault, places in (("missed", true - given), ("false", given - true)):
                if options.misses and places:
                    some = spelled(sorted(places, key=str)[:4])
                    print(f"{spelled(own)} {symbol['name']}: {len(places)} {fault} of {len(true)}, {some}")
    print(f"precision {mean(precisions):.3f}, recall {mean(recalls):.3f} over {len(seconds)} declarations")
    print(f"median {median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms")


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
