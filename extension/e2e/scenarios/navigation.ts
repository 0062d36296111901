import { beforeAll, describe, expect, test } from "vitest";
import { editor, INDEXED, sandbox, startAfresh } from "../session";

describe("navigation", () => {
  beforeAll(startAfresh);

  test("it goes to a definition in another file", async () => {
    await editor.open("shop/cart.py:14:18");
    await editor.press("F12");
    await expect.poll(editor.tab).toBe("money.py");
    await expect.poll(editor.cursor).toBe("Ln 4, Col 5");
  });

  test("it lists the references in every file", async () => {
    await editor.command("Peek References");
    await expect.poll(() => editor.page.locator(".peekview-title .meta").innerText()).toContain("References (6)");
    await editor.press("Escape");
  });

  test("a hover keeps the lines of the parameters apart", async () => {
    await editor.open("shop/cart.py:14:18");
    await editor.command("Show or Focus Hover");
    const hover = editor.page.locator(".monaco-hover", { hasText: "The gross amount" });
    expect(await hover.innerText()).toMatch(/the net amount\n:param rate/);
    await editor.press("Escape");
  });

  test("symbols are found live, in the server's order", async () => {
    await editor.command("ctxe: Find Symbol");
    await editor.type("Find Symbol", "add");
    await expect.poll(editor.rows).toEqual(["Cart.add", "add_tax"]);
    await editor.screenshot("find");
    await editor.type("Find Symbol", "receipt");
    await editor.press("Enter");
    await expect.poll(editor.tab).toBe("checkout.py");
    await expect.poll(editor.cursor).toBe("Ln 5, Col 1");
  });

  test("a function that was just typed is found unsaved", async () => {
    await editor.press("Control+End");
    await editor.page.keyboard.type("def gift_wrap(): ...");
    await editor.command("ctxe: Find Symbol");
    await editor.type("Find Symbol", "gift");
    await expect.poll(editor.rows).toEqual(["gift_wrap"]);
    await editor.press("Escape");
  });

  test("a killed server comes back, and knows the unsaved text", async () => {
    const killed = sandbox.serverId;
    process.kill(killed, "SIGKILL");
    await expect.poll(() => sandbox.serverId).not.toBe(killed);
    await expect.poll(editor.status).toMatch(INDEXED);
    await editor.command("ctxe: Find Symbol");
    await editor.type("Find Symbol", "gift");
    await expect.poll(editor.rows).toEqual(["gift_wrap"]);
    await editor.press("Escape");
    expect(await editor.notifications()).toBe("");
    await editor.command("File: Revert File");
  });

  test("importers, imports and the places for a task are listed", async () => {
    await editor.open("shop/cart.py");
    await editor.command("ctxe: What This File Imports");
    await expect.poll(editor.rows).toEqual(["shop/money.py", "dataclasses"]);
    await editor.press("Enter");
    await expect.poll(editor.tab).toBe("money.py");
    await editor.command("ctxe: Who Imports This File");
    await expect.poll(editor.rows).toEqual(["shop/cart.py", "shop/checkout.py", "shop/refunds.py"]);
    await editor.press("Escape");
    await editor.command("ctxe: Where to Look for a Task");
    await editor.type("plain words", "a refund has the wrong sign");
    await editor.press("Enter");
    await expect.poll(async () => (await editor.rows())[0]).toBe("shop/refunds.py");
    await editor.screenshot("where");
    await editor.press("Escape");
  });
});
