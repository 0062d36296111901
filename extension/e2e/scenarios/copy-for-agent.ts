import { beforeAll, describe, expect, test } from "vitest";
import { editor, startAfresh } from "../session";

/** Returns the message. */
async function copy(what: string, task?: string): Promise<string> {
  await editor.clearNotifications();
  await editor.command(`Copy for Agent: ${what}`);
  if (task !== undefined) {
    await editor.type("overview", task);
    await editor.press("Enter");
  }
  await expect.poll(editor.notifications).toMatch(/copied/i);
  return editor.notifications();
}

describe("copy for agent", () => {
  beforeAll(startAfresh);

  test.each([
    ["a function", "shop/cart.py:14:18", "add_tax (shop/money.py:4)", "return round(cents * (1 + rate))"],
    ["a module's name", "shop/units.py:16:9", "the outline of shop/refunds.py", "refund(cents)"],
    ["the second name on a line", "shop/units.py:13:22", "HIGH (shop/units.py:5)", "LOW, HIGH = 1, 99"],
    ["overloads, with no question", "shop/units.py:16:2", "scale (shop/units.py:8)", "return amount * HIGH"],
    ["a parameter, as its function", "shop/refunds.py:5:22", "refund (shop/refunds.py:4)", "def refund(cents)"],
  ])("%s is copied, and named", async (_, place, named, text) => {
    await editor.open(place);
    expect(await copy("Symbol Under the Cursor")).toContain(`Copied ${named}: about`);
    expect(await editor.ask("clipboard")).toContain(text);
  });

  test("an outline is copied, and a file that has none is called so", async () => {
    await editor.open("shop/cart.py");
    expect(await copy("Outline of This File")).toMatch(/outline of shop\/cart.py: about \d+ tokens/);
    expect(await editor.ask("clipboard")).toContain("total(self)");
    await editor.open("notes.txt");
    expect(await copy("Outline of This File")).toContain("line 1 of notes.txt, which has no outline");
  });

  test("a map is copied, and one with no match leaves the clipboard alone", async () => {
    expect(await copy("Map", "")).toMatch(/Copied the overview: about \d+ tokens/);
    expect(await copy("Map", "zyzzyva")).toContain("Nothing was copied");
    expect(await editor.ask("clipboard")).toContain("money.py");
  });
});
