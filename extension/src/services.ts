import type { Project } from "./project";
import type { Server } from "./server/server";
import type { OutageNotice } from "./views/outage";

/** What every command and view works with. */
export interface Services {
  server: Server;
  project: Project;
  outage: OutageNotice;
}
