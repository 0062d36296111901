// Keeps one server running: starts it, starts it again when it dies, and gives up on one that keeps dying.
import { messageOf } from "../text";
import { MissingProgram } from "./program";

export interface Process {
  ready: Promise<void>;
  /** Resolves with the cause once the process is gone. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

export type State = { kind: "starting" | "restarting" | "running" } | { kind: "missing" | "failed"; reason: string };

export const MAX_CRASHES = 5;
export const CRASH_MEMORY_MS = 180_000;
const FIRST_PAUSE_MS = 250;

export class Supervisor<P extends Process> {
  state: State = { kind: "starting" };
  current: P | undefined;
  private crashes: number[] = [];
  private pause: NodeJS.Timeout | undefined;
  private waiters: (() => void)[] = [];

  constructor(
    private readonly launch: () => P,
    private readonly onState: (state: State) => void,
  ) {}

  /** Replaces the server, if there is one. It waits neither for the old one nor for the new. */
  start(): void {
    void this.release();
    this.crashes = [];
    this.enter({ kind: "starting" });
    this.attempt();
  }

  async stop(): Promise<void> {
    await this.release();
  }

  /** Waits while the server starts, and fails with the cause if it cannot. */
  async running(): Promise<P> {
    for (;;) {
      if (this.state.kind === "running" && this.current) return this.current;
      if ("reason" in this.state) throw new Error(this.state.reason);
      await new Promise<void>((wake) => this.waiters.push(wake));
    }
  }

  private attempt(): void {
    let server: P;
    try {
      server = this.current = this.launch();
    } catch (error) {
      this.enter({ kind: error instanceof MissingProgram ? "missing" : "failed", reason: messageOf(error) });
      return;
    }
    void server.ready.then(() => {
      if (server === this.current) this.enter({ kind: "running" });
    });
    void server.ended.then((cause) => {
      if (server === this.current) this.recover(cause);
    });
  }

  private recover(cause: string): void {
    void this.release();
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    if (this.crashes.length >= MAX_CRASHES) {
      this.enter({ kind: "failed", reason: `The server stopped ${MAX_CRASHES} times, last with ${cause}` });
      return;
    }
    this.enter({ kind: "restarting" });
    this.pause = setTimeout(() => this.attempt(), FIRST_PAUSE_MS * 2 ** (this.crashes.length - 1));
  }

  private release(): Promise<void> | undefined {
    clearTimeout(this.pause);
    const server = this.current;
    this.current = undefined;
    return server?.stop();
  }

  private enter(state: State): void {
    this.state = state;
    this.onState(state);
    for (const wake of this.waiters.splice(0)) wake();
  }
}
