"""Slices and JSON pages of large files, each against a rival in the same run.

    python -m tests.bench.readers

Needs `rg`, and about 400 MB of temporary disk.
"""

import json
import random
import resource
import subprocess
import tempfile
import time
import tracemalloc
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.support import Tools

MIB = 1 << 20
RUNS = 3


def processor_time():
    """Of this process and its children. Unlike the clock, it hardly depends on what else is running."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def best(function):
    """The least of several times, in seconds, and the last result."""
    times = []
    for _ in range(RUNS):
        started = processor_time()
        result = function()
        times.append(processor_time() - started)
    return min(times), result


def row(subject, ours, rival, theirs):
    print(f"| {subject} | {ours * 1000:.1f} ms | {rival} {theirs * 1000:.1f} ms | {ours / theirs:.2f} |")


def search(tools, root, subject, words, literal):
    chance = random.Random(0)
    block = "\n".join(" ".join(chance.choices(words.split(), k=12)) for _ in range(9000)).encode()
    file, hit = root / "haystack.txt", literal.upper().encode()
    file.write_bytes((block * (64 * MIB // len(block) + 1))[: 64 * MIB - len(hit)] + hit)
    ours, result = best(lambda: tools("project_slice_read", path=file.name, find=literal, searchBudgetMs=10_000))
    assert result["hitByteOffset"] == 64 * MIB - len(hit), result["text"]
    theirs, _ = best(lambda: subprocess.run(["rg", "-iFc", literal, file], check=True, capture_output=True))
    row(f"literal search, 64 MiB of {subject}", ours, "`rg -iF`", theirs)


def page_to_end(tools, **arguments):
    result = {"hasMore": True}
    while result["hasMore"]:
        result = tools("project_json_read", cursor=result.get("nextCursor"), **arguments)
    assert result["validation"] == "complete", result["text"]


def skip(tools, root, subject, make):
    count = 15_000_000 * 1000 // len(json.dumps(make(1000), ensure_ascii=False).encode())
    file = root / "value.json"
    file.write_text(json.dumps({"big": make(count), "after": 1}, ensure_ascii=False), "utf-8")
    ours, _ = best(lambda: page_to_end(tools, path=file.name))
    data = file.read_bytes()
    row(f"skipping 15 MB of {subject}", ours, "`json.loads`", best(lambda: json.loads(data))[0])


def dialects(tools, root):
    """Each against `json.loads` of the same records as strict JSON."""
    record = json.dumps({"id": 7, "url": "https://example.com/a", "tags": ["a,", "b"], "at": {"x": 1.5}})
    count = 50_000_000 // len(record)
    strict = f'{{"data": [{",".join([record] * count)}]}}'
    theirs, _ = best(lambda: json.loads(strict))
    commented = f"{record[:-1]},}}, // why\n"
    for subject, name, text, pointer in [
        ("the keys of 50 MB of records", "data.json", strict, ""),
        (
            "the same, with a comment and a trailing comma in each",
            "data.jsonc",
            f'{{"data": [{commented * count}]}}',
            "",
        ),
        ("the last of them, as JSON Lines", "data.jsonl", f"{record}\n" * count, f"/{count - 1}"),
    ]:
        (root / name).write_text(text)
        read = partial(page_to_end, tools, path=name, pointer=pointer)
        row(subject, best(read)[0], "`json.loads`", theirs)
        yield subject, peak_of(read)


def page(tools, root, count):
    (root / "keys.json").write_text(json.dumps({f"key{number:07}": number for number in range(count)}))

    def read(cursor=None, limit=None):
        return tools("project_json_read", path="keys.json", cursor=cursor, limit=limit)

    late = result = read(limit=1000)
    while result["hasMore"]:
        if int(result["entries"][-1]["key"][3:]) < count - 200:
            late = result
        result = read(result["nextCursor"], 1000)
    assert result["totalKeys"] == count
    row(f"a late page of {count:,} keys", best(lambda: read(late["nextCursor"]))[0], "first", best(read)[0])
    return peak_of(lambda: read(late["nextCursor"], 1000))


def pass_huge_value(tools, root):
    with (root / "huge.json").open("w") as file:
        file.write('{"big": [')
        for _ in range(200):
            file.write('{"id": 12345, "text": "' + "word " * 15 + '"},\n' + f'["{"x" * 994}"],\n' * 999)
        file.write('0], "after": [1]}')
    page_to_end(tools, path="huge.json", pointer="/after")


def peak_of(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / MIB


def main():
    with tempfile.TemporaryDirectory() as folder, closing(Tools(root := Path(folder).resolve())) as tools:
        print("| work | CPU time | against | ratio |\n" + "| --- " * 4 + "|")
        code = "function return this.length const Need if(e){ needs=[]; the INFO 2024 null handle max_size query }"
        search(tools, root, "code, for a letter that it lacks", code, "jump_marker")
        search(tools, root, "code, for rare letters", code, "zqx_meter")
        search(tools, root, "code, for common letters", code, "needle_in_use")
        search(tools, root, "code and Chinese", code + " 文件 读取 — İ", "needle_at_last")
        search(tools, root, "Turkish", "İstanbul için bir dosya okundu İşlem değil", "iğne burada")
        search(tools, root, "Russian", "Файл прочитан и ошибка не найдена Игла все", "иголка в сене")
        skip(tools, root, "text", lambda count: "plain text " * count)
        skip(tools, root, "escaped text", lambda count: 'a "line", é\n' * count)
        skip(tools, root, "numbers", lambda count: [number % 1000 for number in range(count)])
        skip(tools, root, "long strings", lambda count: ["words, " * 300] * count)
        skip(tools, root, "records", lambda count: [{"id": 7, "tags": ["a,", "b"], "at": {"x": 1.5}}] * count)
        peaks = {f"a late page of {count:,} keys": page(tools, root, count) for count in (100_000, 1_000_000)}
        peaks["paging past a 200 MB value"] = peak_of(lambda: pass_huge_value(tools, root))
        peaks.update(dialects(tools, root))
        for subject, peak in peaks.items():
            print(f"peak allocation, {subject}: {peak:.1f} MiB")


if __name__ == "__main__":
    main()
