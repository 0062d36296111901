// Numbers and names as people read them. The pages share this module, so it imports nothing.

export function tokens(count: number): string {
  const size = Math.abs(count);
  if (size < 1000) return String(count);
  return size < 1e6 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(2)}M`;
}

export function share(part: number, whole: number): string {
  return `${(whole ? (part / whole) * 100 : 0).toFixed(1)}%`;
}

export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

export function times(count: number): string {
  return count === 1 ? "once" : counted(count, "time");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The server writes for agents, and may end a line with a call to paste, which a person cannot use. */
export function withoutCalls(text: string): string {
  return text.replace(/[;:][^;:\n]*:? ?\b(?:project_[a-z_]+|context_report) \{.*/g, "");
}

/** Lists and the status bar draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** Notifications and prompts turn `[words](command:…)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
