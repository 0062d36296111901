import type { Result } from "../server/tools";

/** The message that tells a page what to draw. */
export type Card =
  { context: Result<"context_report"> } | { savings: Result<"project_savings"> } | { headline: string; cause: string };
