import { defineConfig } from "vitest/config";

// The tests are steps in one editor, so a failure ends the run.
export default defineConfig({
  test: {
    include: ["e2e/*.e2e.ts"],
    reporters: "verbose",
    bail: 1,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 40_000, interval: 200 } },
  },
});
