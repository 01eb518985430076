import type { AgentId, Chart, Command, Frame, History, Matches, Status } from "./protocol";

/** Where the page gets its facts: a server, or the export around it. A tick of null is the latest. */
export interface Source {
  /** The agents that it can tell about, unless that is all of them. */
  only: AgentId[] | null;
  watch(onStatus: (status: Status) => void, onLoss: (reason: string) => void): void;
  chart(id: number): Promise<Chart>;
  frame(query: { tick: number | null; agent: AgentId | null; view: string | null }): Promise<Frame>;
  search(query: { tick: number | null; text: string; offset: number }): Promise<Matches>;
  history(query: { agent: AgentId; from: number; to: number }): Promise<History>;
  command(command: Command): Promise<unknown>;
}

export const MATCHES_PER_PAGE = 50;

export const delay = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
