// Offers the server's tools to the editor's chat. Their names and schemas are generated into the manifest.
import * as vscode from "vscode";
import { contributes } from "../package.json";
import type { Server } from "./server/server";
import type { Arguments, ToolName } from "./server/tools";

export function registerChatTools(server: Server): vscode.Disposable[] {
  return contributes.languageModelTools.map(({ name }) =>
    vscode.lm.registerTool<Arguments<ToolName>>(name, {
      prepareInvocation: ({ input }) =>
        name === "project_rename" ? confirmation(input as Arguments<typeof name>) : {},
      async invoke({ input }, token) {
        const { text } = await server.call(name as ToolName, input, token);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
}

/** The one tool that can change files asks first. */
function confirmation({
  symbol,
  file,
  line,
  to,
  write,
  recover,
}: Arguments<"project_rename">): vscode.PreparedToolInvocation {
  if (!write && !recover) return {};
  const subject = symbol ?? `the symbol at ${file ?? ""}:${line ?? ""}`;
  const action = recover ? `${recover} an interrupted rename` : `rename ${subject} to ${to ?? ""}`;
  const message = new vscode.MarkdownString().appendText(`ctxe will change files on disk, to ${action}.`);
  return { confirmationMessages: { title: "Write the rename?", message } };
}
