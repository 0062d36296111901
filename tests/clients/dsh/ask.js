// Reads queries as lines of JSON, asks each through DeepSeek Harness's LSP client, and prints each answer as a line.
// Its arguments are the plugin's `servers` as JSON, and the workspace.
import { createInterface } from "node:readline";
import { Context } from "@deepseek-ai/cordis";
import FileSystem from "@deepseek-ai/dsh-fs-local";
import Lsp from "@deepseek-ai/dsh-lsp";
import * as stdio from "@deepseek-ai/dsh-lsp-stdio";
import Subprocess from "@deepseek-ai/dsh-subprocess-local";

const [servers, workspaceRoot] = process.argv.slice(2);
const context = new Context();
await context.plugin(FileSystem, { cwd: workspaceRoot });
await context.plugin(Subprocess);
await context.plugin(Lsp);
const plugin = await context.plugin(stdio, { servers: JSON.parse(servers) });

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await context.lsp.query({ ...JSON.parse(line), workspaceRoot })));
}
await plugin.dispose();
