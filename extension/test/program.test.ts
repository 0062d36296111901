import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { findProgram, MissingProgram } from "../src/server/program";

const NAME = process.platform === "win32" ? "ctxe.EXE" : "ctxe";
const folder = mkdtempSync(join(tmpdir(), "my café "));
const program = join(folder, NAME);
writeFileSync(program, "", { mode: 0o755 });
afterAll(() => rmSync(folder, { recursive: true }));

test("with no setting the program comes from PATH", () => {
  expect(findProgram("", [join(folder, "absent"), folder].join(delimiter))).toBe(program);
});

test("a setting that names no program does not fall back on PATH", () => {
  expect(() => findProgram(join(folder, "absent"), folder)).toThrow(/ctxe\.path names .*absent/);
  expect(() => findProgram(folder, folder)).toThrow(MissingProgram);
});

test("~ is the home folder", () => {
  vi.stubEnv("HOME", folder).stubEnv("USERPROFILE", folder);
  expect(join(findProgram(` ~/${NAME} `, ""))).toBe(program);
  vi.unstubAllEnvs();
});

test("nothing is found relative to the current folder", () => {
  expect(() => findProgram(relative(".", program), "")).toThrow("absolute");
  expect(() => findProgram("", relative(".", folder))).toThrow("not on PATH");
});
