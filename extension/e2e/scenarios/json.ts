import { truncateSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { editor, sandbox, startAfresh } from "../session";

async function jump(to: string, typed: string): Promise<void> {
  await editor.choose(`Go to ${to}`);
  await editor.type("a pointer from the root", typed);
  await editor.press("Enter");
}

describe("json", () => {
  beforeAll(startAfresh);

  test("a JSON file is paged by the repository's maxHits, down to a value", async () => {
    await editor.pickFile("Page Through a JSON File", "orders.json");
    await editor.choose("a/b");
    await editor.choose("Next page");
    await expect.poll(editor.listText).toContain("orders.json/a~1b: array, page 2");
    expect((await editor.rows()).slice(0, 5)).toEqual([
      "Next page",
      "Previous page",
      "Up",
      "Go to an index or pointer…",
      "50",
    ]);
    await editor.screenshot("json");
    await editor.choose("order 51");
    await expect.poll(editor.rows).toEqual(["Up", "Go to a key or pointer…", "id", "note"]);
    await editor.choose("order 51");
    await editor.page.locator(".view-line", { hasText: /^"order.51"$/ }).waitFor();
  });

  test("a value leads back to its row, and that to its page", async () => {
    await editor.page.getByRole("button", { name: "Back to the JSON List" }).click();
    await expect.poll(editor.focusedRow).toBe("note");
    await editor.choose("Up");
    await expect.poll(editor.focusedRow).toBe("51");
  });

  test("a file that changed is listed again from its first page", async () => {
    sandbox.write("shop/data/orders.json", JSON.stringify({ "a/b": ["new"] }));
    await editor.choose("Next page");
    await expect.poll(editor.listText).toMatch(/first page again: the file has changed[^]*"new"/);
    await editor.press("Escape");
  });

  test("50 MB show their keys at once, and any index is a jump away", async () => {
    const item = JSON.stringify({ note: "x".repeat(500) });
    sandbox.write("shop/data/big.json", `{"data":[${`${item},`.repeat(100_000)}{"last":1}],"count":7}`);
    await editor.pickFile("Page Through a JSON File", "big.json");
    await expect.poll(editor.rows).toEqual(["Go to a key or pointer…", "data", "count"]);
    await editor.choose("note");
    await jump("an index", "100,000");
    await expect.poll(editor.rows).toEqual(["Up", "Go to a key or pointer…", "last"]);
    await jump("a key", "/data/100000/nothing");
    await expect.poll(editor.listText).toMatch(/has no key nothing\n[^]*last/);
    await editor.press("Escape");
  });

  test("a value too large to pass is listed unfinished, and can be entered", async () => {
    sandbox.write("shop/data/huge.json", `{"data":[${`"${"x".repeat(1000)}",`.repeat(20_000)}`);
    // Sparse: the scan stops long before these bytes.
    truncateSync(sandbox.path("shop/data/huge.json"), 400_000_000);
    await editor.pickFile("Page Through a JSON File", "huge.json");
    await editor.choose("not read to its end");
    await expect.poll(editor.listText).toContain("huge.json/data: array, page 1");
    await editor.press("Escape");
    sandbox.remove("shop/data/huge.json");
  });

  test("each bad line of JSON Lines stands in its place", async () => {
    sandbox.write("shop/data/events.jsonl", '{"a":1}\noops\n{"a":2}\n{"a":\n');
    await editor.pickFile("Page Through a JSON File", "events.jsonl");
    await expect.poll(editor.rows).toEqual(["Go to an index or pointer…", "0", "1", "2", "3"]);
    await editor.screenshot("json-lines");
    await editor.choose("not read, at byte 8");
    await editor.page.locator(".view-line", { hasText: "oops" }).waitFor();
  });
});
