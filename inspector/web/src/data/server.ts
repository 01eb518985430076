import type { Failure, Status } from "./protocol";
import { delay, messageOf, type Source } from "./source";

type Query = Record<string, string | number | null>;

const RETRY_MS = 1000;
const GONE = "The game or the formic command has stopped, or cannot be reached.";
const FOREIGN = "This address belongs to another run. Open the one that the game or the formic command printed.";

async function request(name: string, query: Query, options?: RequestInit): Promise<Response> {
  const search = new URLSearchParams({ token: new URLSearchParams(location.search).get("token") ?? "" });
  for (const [key, value] of Object.entries(query)) if (value !== null) search.set(key, String(value));
  const response = await fetch(`/api/${name}?${search}`, options).catch(() => Promise.reject(new Error(GONE)));
  if (response.ok) return response;
  if (response.status === 401 || response.status === 403) throw new Error(FOREIGN);
  const failure = (await response.json().catch(() => null)) as Failure | null;
  throw new Error(failure?.error ?? `The server answered with status ${response.status}.`);
}

const get = async <T>(name: string, query: Query) => (await (await request(name, query)).json()) as T;

/** Reads statuses until the stream ends. An EventSource would not say why it was refused. */
async function listen(onStatus: (status: Status) => void): Promise<void> {
  const reader = (await request("events", {})).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    const latest = lines.findLast((line) => line.startsWith("data:"));
    if (latest) onStatus(JSON.parse(latest.slice("data:".length)) as Status);
  }
}

export const server: Source = {
  only: null,
  watch(onStatus, onLoss) {
    void (async () => {
      for (;;) {
        onLoss(await listen(onStatus).then(() => GONE, messageOf));
        await delay(RETRY_MS);
      }
    })();
  },
  chart: (id) => get("chart", { id }),
  frame: (query) => get("frame", query),
  search: (query) => get("search", query),
  history: (query) => get("history", query),
  command: (command) =>
    request(
      "command",
      {},
      { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) },
    ),
};
