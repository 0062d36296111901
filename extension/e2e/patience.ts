/** How long a step waits for its condition. Only a failure waits this long, so it can suit the slowest machine. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);
