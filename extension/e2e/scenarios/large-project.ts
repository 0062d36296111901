import { renameSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { editor, sandbox, startAfresh } from "../session";

describe("large project", () => {
  beforeAll(startAfresh);

  test("a long scan shows its progress", async () => {
    const statuses = await editor.recordStatus();
    for (let part = 0; part < 2000; part++) sandbox.write(`parts/part_${part}.py`, `def make_${part}(): ...\n`);
    renameSync(sandbox.path("parts"), sandbox.path("shop/parts"));
    await expect.poll(editor.status).toMatch(/^ctxe: 2,0\d\d files$/);
    expect(await statuses()).toMatch(/indexing \d+%/);
  });
});
