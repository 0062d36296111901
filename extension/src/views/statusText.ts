import type { Indexing } from "../server/server";
import type { State } from "../server/supervisor";
import type { Result } from "../server/tools";
import { counted } from "../text";

/** What the server last said of the index: its status, or why it has none. */
export type IndexState = Result<"project_index_status"> | { error: string } | undefined;

export interface StatusText {
  icon: string;
  label: string;
  tooltip: string;
  severity?: "warning" | "error";
}

export function statusText(state: State, indexing: Indexing | undefined, index: IndexState): StatusText {
  if ("reason" in state) {
    const label = state.kind === "missing" ? "not installed" : "stopped";
    return { icon: "error", label, tooltip: state.reason, severity: "error" };
  }
  if (state.kind !== "running") return busy(state.kind, `The server is ${state.kind}.`);
  if (indexing) {
    return busy(`indexing ${indexing.percentage ?? 0}%`, [indexing.title, indexing.message].filter(Boolean).join(": "));
  }
  if (!index) return busy("indexing", "Checking the files.");
  if ("error" in index) return { icon: "circle-slash", label: "no index", tooltip: index.error };
  const problems =
    index.pendingFiles.length + index.failedFiles.length + index.scanErrors.length + (index.cacheWriteError ? 1 : 0);
  const label = counted(index.files, "file");
  return problems
    ? { icon: "warning", label: `${label}, ${counted(problems, "problem")}`, tooltip: index.text, severity: "warning" }
    : { icon: "database", label, tooltip: index.text };
}

function busy(label: string, tooltip: string): StatusText {
  return { icon: "sync~spin", label, tooltip };
}
