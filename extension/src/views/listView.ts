import * as vscode from "vscode";
import { Latest } from "../latest";
import { messageOf } from "../text";

/** A plain object, where the editor declares a class. */
export type Row = Pick<vscode.TreeItem, keyof vscode.TreeItem> & { children?: Row[] };

export interface Listing {
  rows: Row[];
  description?: string;
  message?: string;
}

/** A tree in the side bar. It asks the server only while it can be seen. */
export class ListView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  /** Undefined leaves it to the server's `maxHits`. */
  private limit: number | undefined;
  private rows: Row[] = [];
  private readonly latest = new Latest();
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Row>;
  private readonly disposables: vscode.Disposable;

  constructor(
    private readonly id: string,
    private readonly load: (
      view: ListView,
      limit: number | undefined,
      token: vscode.CancellationToken,
    ) => Promise<Listing>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    this.view.message = "Waiting for the index…";
    this.disposables = vscode.Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(() => this.refresh()),
      vscode.commands.registerCommand(`${id}.showMore`, (limit: number) => {
        this.limit = limit;
        return this.refresh();
      }),
    );
  }

  async refresh(): Promise<void> {
    if (!this.view.visible) return;
    await this.latest.run(
      (token) => this.load(this, this.limit, token),
      (listing) => this.show(listing),
      (error) => this.show({ rows: [], message: messageOf(error) }),
    );
  }

  /** The last row of a list that was cut. */
  rest({ total, returned }: { total: number; returned: number }): Row[] {
    if (returned >= total) return [];
    const command = { title: "Show More", command: `${this.id}.showMore`, arguments: [returned * 4] };
    const iconPath = new vscode.ThemeIcon("ellipsis");
    return [{ label: "Show more", description: `${returned} of ${total}`, iconPath, command }];
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children ?? []) : this.rows;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  dispose(): void {
    this.latest.cancel();
    this.disposables.dispose();
  }

  private show({ rows, description, message }: Listing): void {
    this.rows = rows;
    this.view.description = description;
    this.view.message = message;
    this.changes.fire(undefined);
  }
}
