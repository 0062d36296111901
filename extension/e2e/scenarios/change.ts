import { beforeAll, describe, expect, test } from "vitest";
import { editor, sandbox, startAfresh } from "../session";

const STOCK = "def reserve(item):\n    return item\n\n\ndef release(item):\n    return item\n";

describe("change", () => {
  beforeAll(startAfresh);
  const impact = () => editor.pane("Change Impact").innerText();

  test("without a repository the view says so", async () => {
    await editor.command("ctxe: Show What the Change Affects");
    await expect.poll(impact).toMatch(/git/);
  });

  test("the view shows what an edit broke and affects, with its tests", async () => {
    sandbox.write("shop/shop/stock.py", STOCK);
    sandbox.write(
      "shop/shop/orders.py",
      "from shop import stock\n\n\ndef place(item):\n    stock.reserve(item)\n    stock.release(item)\n",
    );
    sandbox.write(
      "shop/tests/test_stock.py",
      "from shop.stock import reserve\n\n\ndef test_it():\n    assert reserve(1)\n",
    );
    sandbox.commit();
    await expect.poll(impact).toContain("No change.");
    await editor.fold("Changes");
    sandbox.write("shop/shop/stock.py", "def reserve(item, count):\n    return item\n");
    await expect
      .poll(impact)
      .toMatch(
        /Broken[^]*stock\.release[^]*Changed[^]*reserve\s*new signature[^]*Untouched uses[^]*stock\.reserve[^]*Tests to run[^]*test_stock/,
      );
    await editor.pane("Change Impact").getByText("stock.release(item)").click();
    await expect.poll(editor.tab).toBe("orders.py");
    await expect.poll(editor.cursor).toBe("Ln 6, Col 1");
    await editor.screenshot("change");
  });

  test("it is copied, and reaches the chat with search", async () => {
    await editor.command("Copy for Agent: What the Change Affects");
    await expect.poll(editor.notifications).toContain("Copied what the change to 1 file affects");
    expect(await editor.ask("clipboard")).toBe(await editor.ask("invokeTool", "project_diff", {}));
    expect(await editor.ask("invokeTool", "project_search", { pattern: ["item, count"] })).toContain("stock.py");
  });

  test("after a commit it is empty, until it is compared with an earlier one", async () => {
    sandbox.commit();
    await expect.poll(impact).toContain("No change.");
    await editor.command("ctxe: Compare the Change With");
    await editor.type("A revision", "HEAD~1");
    await editor.press("Enter");
    await expect.poll(impact).toMatch(/HEAD~1[^]*new signature/);
    await editor.fold("Change Impact");
  });
});
