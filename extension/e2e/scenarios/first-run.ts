import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { editor, INDEXED, programs, sandbox } from "../session";

describe("first run", () => {
  test("the package is under 1 MB", () => {
    expect(statSync("context-economy.vsix").size).toBeLessThan(1_000_000);
  });

  test("with no program it says how to install one, and does not take the workspace's", async () => {
    await expect.poll(editor.status).toBe("ctxe: not installed");
    await expect.poll(editor.notifications).toContain("pipx install .");
    await editor.view("Context Window");
    await editor.view("Savings");
    await expect.poll(() => editor.webviews("The ctxe command is not on PATH.")).toHaveLength(2);
    await editor.screenshot("missing");
    await editor.fold("Savings");
    expect(sandbox.hijacked).toBe(false);
  });

  test("it is active, and its menu opens, while the server has not answered", async () => {
    sandbox.write("hold", "");
    sandbox.install(programs.ctxe, "bin/ctxe");
    await (await editor.webview("Try Again")).getByRole("link", { name: "Try Again" }).click();
    await expect.poll(editor.status).toBe("ctxe: starting");
    expect(await editor.ask("isActive", "context-economy.context-economy")).toBe(true);
    await editor.command("ctxe: Show Index Status");
    await editor.choose("Restart the server");
    sandbox.remove("hold");
    await expect.poll(editor.status).toMatch(INDEXED);
    expect(await editor.notifications()).toBe("");
    expect(sandbox.hijacked).toBe(false);
  });
});
