import { expect, test } from "vitest";
import { firstStop, type JsonPage, nextStop, type Stop, stopInside } from "../src/commands/jsonTrail";
import { parseOffset, positionOfByte } from "../src/commands/offsets";

function pageOf(...pairs: [string, string][]): JsonPage {
  const entries = pairs.map(([key, preview]) => ({ key, preview, byteStart: 0, byteEnd: 0 }));
  return { topLevel: "object", entries, nextCursor: "cursor" } as JsonPage;
}

function pointers(stop: Stop, page: JsonPage): (string | undefined)[] {
  return page.entries.map((entry) => stopInside(stop, page, entry)?.pointer);
}

test("containers are entered by an escaped pointer, and scalars are not", () => {
  const page = pageOf(["a/~1", "{}"], ["", "[1]"], ["text", '"[1]"']);
  expect(pointers(firstStop("/top"), page)).toEqual(["/top/a~1~01", "/top/", undefined]);
});

test("a repeated key never leads to its first value, on the same page or a later one", () => {
  const first = pageOf(["a", "{}"], ["a", "[]"]);
  expect(pointers(firstStop(), first)).toEqual(["/a", undefined]);
  expect(pointers(nextStop(firstStop(), first), pageOf(["a", "{}"], ["b", "{}"]))).toEqual([undefined, "/b"]);
});

test.each([
  ["0", 0],
  [" 1,048,576 ", 1_048_576],
  ["", undefined],
  ["-1", undefined],
  ["1.5", undefined],
  ["9".repeat(20), undefined],
])("the offset %j is %s", (text, offset) => {
  expect(parseOffset(text)).toBe(offset);
});

test.each([
  ["é😀 hit", 0, 4],
  ["a\r\nb\rc\né hit", 3, 2],
  ["\ufeffa hit", 0, 2],
])("a hit in %j is at line %i, column %i", (text, line, character) => {
  expect(positionOfByte(text, Buffer.from(text).indexOf("hit"))).toEqual({ line, character });
});
