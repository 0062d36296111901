import type { Result } from "../server/tools";

/** What stands in for a card: why there is none, and what the user can do. */
export interface Notice {
  cause: string;
  cures?: { title: string; command: string }[];
}

/** The message that tells a page what to draw. */
export type Card = { context: Result<"context_report"> } | { savings: Result<"project_savings"> } | Notice;
