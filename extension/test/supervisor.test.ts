import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MissingProgram } from "../src/server/program";
import { CRASH_MEMORY_MS, MAX_CRASHES, type Process, Supervisor } from "../src/server/supervisor";

class FakeProcess implements Process {
  answer!: () => void;
  die!: (cause: string) => void;
  readonly ready = new Promise<void>((resolve) => (this.answer = resolve));
  readonly ended = new Promise<string>((resolve) => (this.die = resolve));
  readonly stop = vi.fn(() => Promise.resolve("SIGTERM").then(this.die));
}

function started() {
  const launch = vi.fn(() => new FakeProcess());
  const supervisor = new Supervisor(launch, () => undefined);
  supervisor.start();
  const crash = async (pause = 5000) => {
    supervisor.current?.die("SIGKILL");
    await vi.advanceTimersByTimeAsync(pause);
  };
  return { supervisor, launch, crash };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a request made during a restart gets the new server", async () => {
  const { supervisor, crash } = started();
  const first = supervisor.current;
  first?.answer();
  expect(await supervisor.running()).toBe(first);
  await crash(0);
  expect(supervisor.state.kind).toBe("restarting");
  const waiting = supervisor.running();
  await vi.advanceTimersByTimeAsync(1000);
  supervisor.current?.answer();
  expect(await waiting).toBe(supervisor.current);
  expect(supervisor.current).not.toBe(first);
});

test("a server that keeps dying is given up, until the user starts it again", async () => {
  const { supervisor, launch, crash } = started();
  for (let count = 0; count < MAX_CRASHES; count++) await crash();
  await expect(supervisor.running()).rejects.toThrow("SIGKILL");
  expect(launch).toHaveBeenCalledTimes(MAX_CRASHES);
  supervisor.start();
  await crash();
  expect(supervisor.state.kind).toBe("restarting");
});

test("crashes far apart never add up", async () => {
  const { supervisor, launch, crash } = started();
  for (let count = 0; count < 2 * MAX_CRASHES; count++) await crash(CRASH_MEMORY_MS);
  expect(supervisor.state.kind).toBe("restarting");
  expect(launch).toHaveBeenCalledTimes(2 * MAX_CRASHES + 1);
});

test("a replaced server is stopped, and neither its answer nor its end counts", async () => {
  const { supervisor, launch } = started();
  const stuck = supervisor.current;
  supervisor.start();
  stuck?.answer();
  await vi.advanceTimersByTimeAsync(5000);
  expect(stuck?.stop).toHaveBeenCalledOnce();
  expect(supervisor.state.kind).toBe("starting");
  expect(launch).toHaveBeenCalledTimes(2);
});

test("nothing is started after a stop, also when a restart was due", async () => {
  const { supervisor, launch, crash } = started();
  await crash(0);
  await supervisor.stop();
  await vi.advanceTimersByTimeAsync(5000);
  expect(launch).toHaveBeenCalledOnce();
});

test("a missing program fails requests with the cause, and is not tried again", async () => {
  const launch = vi.fn((): Process => {
    throw new MissingProgram("not on PATH");
  });
  const supervisor = new Supervisor(launch, () => undefined);
  supervisor.start();
  await vi.advanceTimersByTimeAsync(5000);
  expect(supervisor.state.kind).toBe("missing");
  await expect(supervisor.running()).rejects.toThrow("not on PATH");
  expect(launch).toHaveBeenCalledOnce();
});
