import { expect, test } from "vitest";
import type { Result } from "../src/server/tools";
import { neighbours } from "../src/views/edges";
import { statusText } from "../src/views/statusText";

const RUNNING = { kind: "running" } as const;

function status(changes: Partial<Result<"project_index_status">>) {
  const healthy = { text: "report", files: 1234, pendingFiles: [], failedFiles: [], scanErrors: [] };
  return { ...healthy, ...changes } as Result<"project_index_status">;
}

test("the status bar counts files, and warns of those that could not be read", () => {
  expect(statusText(RUNNING, undefined, status({}))).toEqual({
    icon: "database",
    label: "1,234 files",
    tooltip: "report",
  });
  expect(statusText(RUNNING, undefined, status({ failedFiles: ["a.py"], cacheWriteError: "disk full" }))).toMatchObject(
    {
      label: "1,234 files, 2 problems",
      severity: "warning",
    },
  );
});

test("progress hides the last status, and an outage hides both", () => {
  const indexing = { title: "Indexing shop", message: "40/100 files", percentage: 40 };
  expect(statusText(RUNNING, indexing, status({}))).toMatchObject({
    label: "indexing 40%",
    tooltip: "Indexing shop: 40/100 files",
  });
  expect(statusText({ kind: "failed", reason: "why" }, indexing, status({}))).toMatchObject({
    label: "stopped",
    tooltip: "why",
  });
});

test("a folder that the server refuses has no index, and the tooltip says why", () => {
  expect(statusText(RUNNING, undefined, { error: "home" })).toMatchObject({ label: "no index", tooltip: "home" });
});

function edge(from: string, line: number, to: string, status = "resolved") {
  return {
    from,
    line,
    to,
    status,
    target: status === "resolved" ? to : undefined,
    specifier: to,
    context: "",
    depth: 1,
  };
}

test("an importer is listed once, at its first import", () => {
  const found = neighbours("/r", "in", [edge("a.py", 3, "m.py"), edge("a.py", 9, "m.py")]);
  expect(found.map(({ place }) => place)).toEqual([{ root: "/r", file: "a.py", line: 3 }]);
});

test("imports list files first, and what is no file opens its statement", () => {
  const found = neighbours("/r", "out", [edge("a.py", 1, "os", "external"), edge("a.py", 2, "m.py")]);
  expect(found.map(({ name, remark, place }) => [name, remark, place.file, place.line])).toEqual([
    ["m.py", "", "m.py", undefined],
    ["os", "external", "a.py", 1],
  ]);
});
