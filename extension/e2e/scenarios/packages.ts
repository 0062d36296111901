import { beforeAll, describe, expect, test } from "vitest";
import { editor, startAfresh } from "../session";

describe("packages", () => {
  beforeAll(startAfresh);

  test("a definition leads into an installed package, and on inside it", async () => {
    await editor.open("shop/shipping.py:3:11");
    await editor.press("F12");
    await expect.poll(editor.tab).toBe("rates.py");
    await expect.poll(editor.cursor).toBe("Ln 4, Col 5");
    await editor.press("ArrowDown", "Control+ArrowRight", "Control+ArrowRight", "F12");
    await expect.poll(editor.cursor).toBe("Ln 1, Col 1");
    const current = await editor.view("Current File");
    await expect.poll(() => current.innerText()).toContain("not part of the project");
    await editor.screenshot("package");
  });

  test("a package's symbol is copied", async () => {
    await editor.open("shop/shipping.py:3:11");
    await editor.command("Copy for Agent: Symbol Under the Cursor");
    await expect.poll(editor.notifications).toContain("Copied weigh");
    expect(await editor.ask("clipboard")).toContain("return BASE + grams");
  });
});
