import { expect, test } from "vitest";
import {
  firstStop,
  type JsonPage,
  nextStop,
  type Stop,
  stopInside,
  trailUp,
  typedPointer,
} from "../src/commands/jsonTrail";
import { hitLength, parseOffset, positionAfter } from "../src/commands/offsets";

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
  ["é😀 ", 0, 4],
  ["a\r\nb\rc\né ", 3, 2],
  ["\ufeffa ", 0, 2],
])("a hit after %j is at line %i, column %i", (text, line, character) => {
  expect(positionAfter(text)).toEqual({ line, character });
});

test("a hit is as long as the file spells it", () => {
  expect([hitLength("cafe\u0301 au", "café"), hitLength("CAFÉ au", "cafe\u0301"), hitLength("😀!", "😀")]).toEqual([
    5, 4, 2,
  ]);
});

test("a large value can be entered before its end is known, and again on the page that ends it", () => {
  const unfinished = { key: "data", preview: "[1, 2", byteStart: 9 };
  const page = { ...pageOf(["a", "1"]), unfinished };
  expect(stopInside(firstStop(), page, unfinished)?.pointer).toBe("/data");
  expect(pointers(nextStop(firstStop(), page), pageOf(["data", "[1, 2"]))).toEqual(["/data"]);
});

test("what is typed is an index, a key or a pointer", () => {
  const typed = [
    typedPointer("/d", "[1,000]", true),
    typedPointer("/d", "a/b c", false),
    typedPointer("/d", "/e/0", true),
  ];
  expect(typed).toEqual(["/d/1000", "/d/a~1b c", "/e/0"]);
});

test("up leads to the page that was left, or after a jump to the parent's first", () => {
  const second = nextStop(firstStop("/d"), pageOf());
  expect(trailUp([firstStop("/d"), second, firstStop("/d/70")], "/d/70").at(-1)).toBe(second);
  expect(trailUp([firstStop(), firstStop("/d/70")], "/d/70").at(-1)).toEqual(firstStop("/d"));
});
