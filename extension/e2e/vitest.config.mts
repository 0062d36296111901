import { defineConfig } from "vitest/config";
import { PATIENCE_MS } from "./patience";

// The tests are steps in one editor, so a failure ends the run.
export default defineConfig({
  test: {
    include: ["e2e/*.e2e.ts"],
    reporters: "verbose",
    bail: 1,
    testTimeout: 4 * PATIENCE_MS,
    hookTimeout: 4 * PATIENCE_MS,
    expect: { poll: { timeout: PATIENCE_MS, interval: 200 } },
  },
});
