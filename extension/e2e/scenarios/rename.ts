import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { editor, sandbox, startAfresh } from "../session";

const saved = (file: string) => readFileSync(sandbox.path(`shop/${file}`), "utf8");

async function rename(place: string, to: string): Promise<void> {
  await editor.open(place);
  await editor.press("F2");
  await editor.page.locator(".rename-box input:focus").fill(to);
  await editor.press("Enter");
}

describe("rename", () => {
  beforeAll(async () => {
    sandbox.write("shop/shop/coupons.py", "def rebate(cents):\n    return cents // 10\n\n\ndef expire(): ...\n");
    sandbox.write("shop/shop/sale.py", 'from shop.coupons import rebate\r\n\r\nprint("😀", rebate(5))\r\n');
    sandbox.write("shop/jobs.cfg", "nightly = rebate\n");
    await startAfresh();
  });

  test("F2 refuses a name that is taken, and says where", async () => {
    await rename("shop/coupons.py:1:6", "expire");
    await expect.poll(editor.notifications).toContain("coupons.py:5");
    await editor.clearNotifications();
  });

  test("F2 renames in every file, and names what it left", async () => {
    await rename("shop/coupons.py:1:6", "discount");
    await expect.poll(editor.notifications).toMatch(/Not renamed.*jobs\.cfg:1/);
    await expect
      .poll(() => saved("shop/sale.py"))
      .toBe('from shop.coupons import discount\r\n\r\nprint("😀", discount(5))\r\n');
    await editor.screenshot("rename");
  });

  test("the chat previews a rename freely, and writes it once the user agrees", async () => {
    const input = { symbol: "expire", to: "lapse" };
    await editor.ask("invokeTool", "project_rename", input);
    const written = editor.ask("invokeTool", "project_rename", { ...input, write: true });
    const dialog = editor.page.getByRole("dialog").filter({ hasText: /rename.expire.to.lapse/ });
    await dialog.waitFor();
    expect(saved("shop/coupons.py")).toContain("def expire");
    await dialog.getByRole("button", { name: "Yes" }).click();
    await written;
    expect(saved("shop/coupons.py")).toContain("def lapse");
  });
});
