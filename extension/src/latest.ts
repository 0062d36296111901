import * as vscode from "vscode";

/** Runs requests that replace one another: a new one cancels the last, whose outcome is then dropped. */
export class Latest {
  private source: vscode.CancellationTokenSource | undefined;

  async run<T>(
    request: (token: vscode.CancellationToken) => Promise<T>,
    onAnswer: (answer: T) => void,
    onError: (error: unknown) => void,
  ): Promise<void> {
    this.cancel();
    const { token } = (this.source = new vscode.CancellationTokenSource());
    try {
      const answer = await request(token);
      if (!token.isCancellationRequested) onAnswer(answer);
    } catch (error) {
      if (!token.isCancellationRequested) onError(error);
    }
  }

  cancel(): void {
    this.source?.cancel();
  }
}
