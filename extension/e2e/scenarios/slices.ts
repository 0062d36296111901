import { renameSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { editor, sandbox, startAfresh } from "../session";

describe("slices", () => {
  beforeAll(startAfresh);

  test("a large file is read in slices, and searched", async () => {
    await editor.pickFile("Read a Slice of a File", "server.log");
    await editor.choose("The start");
    await expect.poll(editor.tab).toContain("bytes 0–4,096 of 5,036,027");
    await editor.command("ctxe: Next Slice");
    await expect.poll(editor.tab).toContain("bytes 4,096–8,192");
    await editor.command("ctxe: Find in the Whole File");
    await editor.type("any letter case", "NEEDLE");
    await editor.press("Enter");
    await expect.poll(() => editor.ask("selection")).toBe("Needle");
    await editor.screenshot("slice");
    await editor.command("ctxe: Find Next in the Whole File");
    await expect.poll(() => editor.ask("selection")).toBe("needle");
  });

  test("a search goes on from the slice that is shown, and round the file's end", async () => {
    await editor.command("ctxe: Previous Slice");
    await expect.poll(() => editor.ask("selection")).toBe("");
    await editor.command("ctxe: Find Next in the Whole File");
    await expect.poll(() => editor.ask("selection")).toBe("needle");
    await editor.command("ctxe: Find Next in the Whole File");
    await expect.poll(() => editor.ask("selection")).toBe("Needle");
    expect(await editor.notifications()).toContain("the first in the file");
  });

  test("the end shows the last line", async () => {
    await editor.command("ctxe: Go to Another Slice");
    await editor.choose("The end");
    await expect.poll(editor.tab).toContain("5,031,931–5,036,027");
    await editor.page.locator(".view-line", { hasText: /needle.two/ }).waitFor();
  });

  test("a rotated log is called so, and a hit after Latin-1 bytes is selected", async () => {
    renameSync(sandbox.path("shop/data/server.log"), sandbox.path("shop/data/server.log.1"));
    writeFileSync(sandbox.path("shop/data/server.log"), "déjà vu à Orléans: needle here\n", "latin1");
    await editor.command("ctxe: Next Slice");
    await expect.poll(editor.listText).toContain("server.log was replaced, and now has 31 bytes.");
    await editor.screenshot("rotated");
    await editor.choose("Around some text");
    await editor.type("any letter case", "needle here");
    await editor.press("Enter");
    await expect.poll(() => editor.ask("selection")).toBe("needle here");
  });
});
