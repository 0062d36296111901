import { beforeAll, describe, expect, test } from "vitest";
import { HOSTILE_PATH } from "../sandbox";
import { editor, sandbox, startAfresh } from "../session";

describe("graph", () => {
  beforeAll(startAfresh);

  test("the import graph opens in a panel", async () => {
    sandbox.write(`shop/${HOSTILE_PATH}`, "def forgotten(): ...\n");
    await editor.command("ctxe: Show Import Graph");
    await expect.poll(editor.tab).toBe("Imports in shop");
    const graph = await editor.webview(HOSTILE_PATH);
    const policy = await graph.locator('meta[http-equiv="Content-Security-Policy" i]').getAttribute("content");
    expect(policy).toContain("default-src 'none'");
    expect(await graph.locator("img").count()).toBe(0);
    await editor.page.emulateMedia({ colorScheme: "dark" });
    await graph.locator("body.vscode-dark").waitFor();
    await editor.screenshot("graph");
  });

  test("a file opens from the keyboard, and the place outlasts that and a reload", async () => {
    const graph = await editor.webview(HOSTILE_PATH);
    await graph.getByRole("searchbox").fill("refunds");
    await editor.press("Enter", "Enter");
    await expect.poll(editor.tab).toBe("refunds.py");
    await editor.command("Go Back");
    await expect.poll(editor.tab).toBe("Imports in shop");
    expect(await graph.locator("h1").innerText()).toBe("shop/refunds.py");
    await editor.reload();
    const restored = await editor.webview("Imported by");
    expect(await restored.locator("h1").innerText()).toBe("shop/refunds.py");
    await restored.locator(".node", { hasText: "cart.py" }).locator(".shape").dblclick();
    await expect.poll(editor.tab).toBe("cart.py");
  });
});
