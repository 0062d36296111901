import type { Arguments, Result } from "../server/tools";

/** What an answer holds, which is not always what was asked for. Undefined where it holds nothing of the file. */
export function describeReading(
  { path = "" }: Arguments<"project_read">,
  answer: Result<"project_read">,
): string | undefined {
  const [first] = answer.parts;
  if (!first) return undefined;
  const { file, line, endLine, name } = first;
  if (name) return `${name} (${file}:${line})`;
  const lines = `${line === endLine ? `line ${line}` : `lines ${line}–${endLine}`} of ${file}`;
  if (/:\d+$/.test(String(path))) return lines;
  return /^.*\(not outlined/.test(answer.text) ? `${lines}, which has no outline` : `the outline of ${file}`;
}
