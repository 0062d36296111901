// Offers the server's tools to the editor's chat. Their names and schemas are generated into the manifest.
import * as vscode from "vscode";
import { contributes } from "../package.json";
import type { Server } from "./server/server";
import type { Arguments, ToolName } from "./server/tools";

export function registerChatTools(server: Server): vscode.Disposable[] {
  return contributes.languageModelTools.map(({ name }) =>
    vscode.lm.registerTool<Arguments<ToolName>>(name, {
      async invoke({ input }, token) {
        const { text } = await server.call(name as ToolName, input, token);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
}
