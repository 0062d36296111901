import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

export class MissingProgram extends Error {}

/** The absolute path of the program. Nothing is looked up relative to a folder, which a workspace could fill. */
export function findProgram(setting: string, searchPath = process.env.PATH ?? ""): string {
  const named = setting.trim().replace(/^~(?=[/\\])/, () => homedir());
  if (named && !isAbsolute(named)) {
    throw new MissingProgram(`The setting ctxe.path must be an absolute path, not ${named}.`);
  }
  const folders = searchPath.split(delimiter).filter(isAbsolute);
  for (const candidate of named ? [named] : folders.map((folder) => join(folder, "ctxe"))) {
    const found = which.sync(candidate, { nothrow: true });
    if (found) return found;
  }
  throw new MissingProgram(
    named ? `The setting ctxe.path names ${named}, which is not a program.` : "The ctxe command is not on PATH.",
  );
}
