import type { Tools } from "./tools.generated";

export type ToolName = keyof Tools;
export type Arguments<T extends ToolName> = Tools[T]["arguments"];
export type Result<T extends ToolName> = Tools[T]["result"];

export type Edges = Extract<Result<"project_imports">, { edges: unknown }>;
export type RankedFiles = Extract<Result<"project_imports">, { items: unknown }>;
