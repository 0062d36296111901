// For each import in some files, what TypeScript resolves it to, under the project that its editor server picks.
// node tsc_imports.mjs TYPESCRIPT reads one JSON list of absolute paths a line, and answers each with a line.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const ts = createRequire(import.meta.url)(process.argv[2]);
const nothing = () => {};
const watch = () => ({ close: nothing });
const logged = ["close", "hasLevel", "loggingEnabled", "perftrc", "info", "startGroup", "endGroup", "msg", "getLogFileName"];

function resolutions(file) {
  const service = new ts.server.ProjectService({
    host: {
      ...ts.sys,
      // Keeps it from finding and parsing the standard library.
      getExecutingFilePath: () => "/nowhere/tsserver.js",
      watchFile: watch,
      watchDirectory: watch,
      setTimeout: nothing,
      clearTimeout: nothing,
    },
    logger: Object.fromEntries(logged.map((name) => [name, nothing])),
    cancellationToken: ts.server.nullCancellationToken,
  });
  service.openClientFile(file);
  const project = service.getDefaultProjectForFile(file, true);
  if (project.projectKind !== ts.server.ProjectKind.Configured) return null;
  const program = project.getLanguageService().getProgram();
  const source = program.getSourceFile(file);
  const lines = source.imports.map((name) => [
    source.getLineAndCharacterOfPosition(name.end).line + 1,
    program.getResolvedModuleFromModuleSpecifier(name, source)?.resolvedModule?.resolvedFileName,
  ]);
  return { config: project.getProjectName(), lines: Object.fromEntries(lines) };
}

console.log(JSON.stringify(ts.version));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(JSON.parse(line).map(resolutions)));
}
