// What the inspector's server and its page say to each other. It is private to the two, and may change in any release.
//
// The page is served at `/?token=T`. Every other request carries the same `token=T` in its query.
// Answers are JSON. A failure has a status of 400 or more, and a `Failure` as its body.
//
//   GET  /api/events                       server-sent events: each `data` is a `Status`, at once and then on change
//   GET  /api/chart?id=                    Chart; an id always gives the same one
//   GET  /api/frame?tick=&agent=&view=     Frame
//   GET  /api/search?tick=&text=&offset=   Matches
//   GET  /api/history?agent=&from=&to=     History
//   POST /api/command                      a `Command` as application/json; gives `{}`
//
// Without `tick`, a request is about the latest tick. The page plays a recording, or the past of a live world, by
// asking for one tick after another; going forward is much cheaper than going back. The page should have at most one
// request of each kind under way. 503 means that the game has not called the inspector for a second, or that too many
// pages are open: ask again later.
//
// An export is the same page, with an `Export` in <script type="application/json" id="formic-export">, which is put
// right after <head>. It makes no requests.
//
// All strings come from users' files, and are text, never markup.

export interface Failure {
  error: string;
}

/** `${row}.${generation}`. It means the same agent in every tick. */
export type AgentId = string;

export interface AgentRef {
  id: AgentId;
  /** From the scenario, or else such as `ant#3`. */
  name: string;
}

/** A float that is not finite is one of the strings "nan", "inf" and "-inf". */
export type Float = number | string;
export type ValueType = "float" | "int" | "bool" | "vec2" | "vec3" | "agent" | "symbol" | "moment" | "list" | "map";

/** In seconds. `time` is null for `never`, and `ago` is negative for a moment that is still to come. */
export interface Moment {
  time: number | null;
  ago: number;
}

/** A vector is an array, a symbol is its text, and `none` is null. */
export type SingleValue = Float | boolean | Float[] | AgentRef | Moment | null;

/** A list or a map, with its first 64 items. A list has no keys. */
export interface Contents {
  size: number;
  capacity: number;
  keys: SingleValue[] | null;
  items: SingleValue[];
}

export type Value = SingleValue | Contents;

export interface NamedValue {
  name: string;
  value: Value;
}

/** Lines and columns count from 1, and columns in characters. `file` is a name in `Chart.files`. */
export interface Place {
  file: string;
  line: number;
  column: number;
  /** The whole line. */
  source: string;
}

// The session.

export interface Status {
  /** The file or the game. */
  title: string;
  /** Only a live session takes commands. */
  live: boolean;
  /** Whether a live world stands still, for a command or a breakpoint. */
  paused: boolean;
  /** The latest tick, and its time in seconds. */
  tick: number;
  time: number;
  /** The earliest tick that can be asked for. It rises as a long session forgets, and is `tick` if nothing is recorded. */
  firstTick: number;
  /** Why the past is not there, or not all of it. Otherwise empty. */
  pastNote: string;
  /** How fast the command runs a live world; 1 is real time. Null in a game, which keeps its own pace. */
  speed: number | null;
  /** It changes when the latest frame has changed without a tick, as by a command or a reload. */
  revision: number;
  breakpoints: Breakpoint[];
  /** What has paused the world, until it goes on. */
  hit: { breakpoint: number; agent: AgentRef; tick: number } | null;
  /** The latest reload's outcome, the present `check` findings, and the latest faults and failed expectations. */
  notices: Notice[];
}

export interface Notice {
  /** A new notice has a higher one. */
  id: number;
  kind: "reload" | "check" | "fault" | "scenario";
  severity: "info" | "warning" | "error";
  text: string;
  tick: number;
  behavior?: string;
  /** A path. The page marks this state on the chart. */
  state?: string;
  /** If an arrow or a node of the chart has the same file and line, the page marks that. */
  place?: Place;
  agent?: AgentRef;
}

/** It pauses when an agent enters the state, or when the condition becomes true for one. With both, when both do. */
export interface Breakpoint {
  id: number;
  behavior: string;
  /** A path, which stays right across reloads. */
  state?: string;
  /** An expression of the behaviour's language, over the agent's params, inputs, vars and the globals. */
  condition?: string;
  /** Without it, any agent. */
  agent?: AgentRef;
  hits: number;
  /** Why it no longer fits the behaviour, after a reload. */
  error?: string;
}

export type Command =
  | { do: "pause" }
  | { do: "resume" }
  /** Runs one tick, and pauses. */
  | { do: "step" }
  | { do: "speed"; speed: number }
  | { do: "break"; behavior: string; state?: string; condition?: string; agent?: AgentId }
  | { do: "unbreak"; id: number }
  /** An input or a var of the agent, or a param for it alone. */
  | { do: "set"; agent: AgentId; name: string; value: Given }
  | { do: "param"; behavior: string; name: string; value: Given }
  | { do: "global"; name: string; value: Given }
  /** Without `agent`, to all of the behaviour's. */
  | { do: "send"; behavior: string; agent?: AgentId; event: string; fields?: Record<string, Given> };

/**
 * A value by the declared type: an agent is its id or null, a symbol is its text, and a moment is a time in seconds,
 * "now" or "never". A list or a map cannot be given.
 */
export type Given = number | boolean | number[] | string | null;

// A behaviour, as it is drawn. States, arrows and nodes are referred to by their indexes here.

export interface Chart {
  id: number;
  behavior: string;
  /** The other behaviours that its agents are. */
  kinds: string[];
  /** The root is first, with an empty path. Parents come before their children, in written order. */
  states: ChartState[];
  arrows: Arrow[];
  nodes: TreeNode[];
  variables: Variable[];
  events: { name: string; fields: Declaration[] }[];
  /** The variable that places its agents. Without one they have no `x` and `y`. */
  position: string | null;
  files: { name: string; text: string }[];
}

export interface ChartState {
  name: string;
  path: string;
  parent: number | null;
  /** Where entering it goes on to. */
  initial: number[];
  /** Its children are regions. */
  parallel: boolean;
  interruptible: boolean;
  /** The events that it keeps for later, as written. */
  defer: string[];
  final: "success" | "failure" | null;
  history: "shallow" | "deep" | null;
  /** It only stands for its parent's history, and is never active. */
  pseudo: boolean;
  /** The root node of its tree. Its children are then the machines of that tree. */
  tree: number | null;
  place: Place;
}

/** One way in which a transition can go. A `random` or a `best` has several, and so has one with several targets. */
export interface Arrow {
  transition: number;
  from: number;
  /** Null for `stay`. For `pop` and `back` it is the state among whose children they choose at run time. */
  to: number | null;
  kind: "to" | "push" | "pop" | "back" | "stay";
  /** The trigger as written, such as `when dist < sight`. */
  cause: string;
  /** The weight or the score as written, or empty. */
  option: string;
  force: boolean;
  /** It passes its event on. */
  continues: boolean;
  place: Place;
}

export interface TreeNode {
  /** The key in the file, such as `reactive_sequence`. */
  kind: string;
  /** What it holds, as written. It may be empty, or have several lines. */
  label: string;
  /** Those of `id`, `when`, `do`, `priority`, `patience`, `needs: first`, `fall_through`, `memory` and `finally` that it has. */
  settings: { key: string; text: string }[];
  children: number[];
  /** The state that a `machine` runs. */
  machine: number | null;
  place: Place;
}

export interface Declaration {
  name: string;
  type: ValueType;
  /** As a file spells it, such as `list<vec2, 16>`. */
  typeName: string;
  /** The values of an enum. */
  choices: string[] | null;
  /** The default. */
  initial: Value;
}

export interface Variable extends Declaration {
  role: "param" | "input" | "var" | "global";
  /** It is the param that has the capacity of a resource. */
  resource: boolean;
  /** What is written under `initial`, or empty. */
  initialCode: string;
  min: number | null;
  max: number | null;
}

// A world, right after a tick.

export interface Frame {
  tick: number;
  time: number;
  crowds: Crowd[];
  globals: NamedValue[];
  /** The one that `agent=` asked for. Null if none was, or if it is not alive. A live world explains it from then on. */
  agent: AgentDetail | null;
}

export interface Crowd {
  behavior: string;
  /** Its id. It is another after a reload, and the earlier one again in the ticks before that. */
  chart: number;
  size: number;
  /** By state: how many agents are in it or inside it. */
  counts: number[];
  /** By arrow: how often it was taken per second of late. */
  rates: number[];
  params: NamedValue[];
  dots: Dots;
}

/**
 * Agents to draw, as columns. A frame has about 4,000 at most, and the same ones from tick to tick. With
 * `view=left,bottom,right,top` they are picked from that box. A vec3 gives its x and z.
 */
export interface Dots {
  /** About how many agents each stands for. */
  stride: number;
  row: number[];
  generation: number[];
  /** The first of its innermost states; the root if it is in none. */
  state: number[];
  /** Both are empty if the behaviour has no position. Agents at no finite position are left out. */
  x: number[];
  y: number[];
}

export type AgentStatus = "running" | "paused" | "finished" | "faulted";

export interface AgentDetail extends AgentRef {
  tick: number;
  behavior: string;
  chart: number;
  status: AgentStatus;
  position: [number, number] | null;
  /** With all their ancestors. */
  active: number[];
  /** Top first. Each frame is what a `push` has suspended among the children of `owner`. The first 64 of each owner. */
  stack: { owner: number; states: number[] }[];
  /** The nodes that were driven in this tick, or are running. All others are idle. A `claim` or a `wait_for` can wait. */
  nodes: { node: number; status: "success" | "failure" | "running" | "waiting" | "suspended" }[];
  claims: Claim[];
  resources: Resource[];
  /** The nodes with `memory` that were halted, and which of their `children` each will go on with. A patch can put that behind the last. */
  bookmarks: { state: number; node: number; child: number }[];
  /** Its params, inputs and vars. */
  values: NamedValue[];
  /** `left` is in seconds. A frozen one is in a suspended state, or below a claim that waits. */
  timers: { state: number; text: string; left: number; cooldown: boolean; frozen: boolean }[];
  /** On its way to the agent, soonest first; at most 50. */
  mail: Letter[];
  leader: AgentRef | null;
  /** At most 100. */
  members: AgentRef[];
  /** False if the tick ran before the agent was chosen and is not recorded. `tests` and `fuzzy` are then empty. */
  explained: boolean;
  /** In the order of the tick. */
  tests: Test[];
  fuzzy: FuzzyCall[];
}

/** A `claim` node that is running or suspended. */
export interface Claim {
  node: number;
  resource: string;
  owner: AgentRef | null;
  status: "waiting" | "holding" | "suspended";
  /** In seconds; 0 unless it is waiting. */
  waited: number;
  priority: Float;
}

export interface Resource {
  name: string;
  capacity: number;
  /** How many claims hold it, and how many wait for it. */
  held: number;
  wanted: number;
  /** The first 100 of each. The queue starts with the next to be served. */
  holders: AgentRef[];
  queue: AgentRef[];
}

export interface Letter {
  event: string;
  sender: AgentRef | null;
  /** In seconds from now. */
  due: number;
  /** If it has come already: a state has deferred it, or an uninterruptible one holds it up. */
  kept: "deferred" | "held_up" | null;
  fields: NamedValue[];
}

/** Of a transition or a `wait_for`; or an event that a state has deferred. */
export interface Test {
  /** As in `Arrow.transition`. Null for a deferred event. */
  transition: number | null;
  state: number;
  cause: string;
  /** Such as `to combat`. It may be empty. */
  target: string;
  verdict:
    | "fired"
    | "not_due"
    | "cooling_down"
    | "condition_false"
    | "no_target"
    | "held_up"
    | "outranked"
    | "faulted"
    | "deferred";
  /** The verdict in words. */
  reason: string;
  place: Place;
  /** The parts of its condition; each `name` is code, such as `distance(position, leaf)`. */
  values: NamedValue[];
}

/** A call of a fuzzy system in this tick. */
export interface FuzzyCall {
  name: string;
  inputs: FuzzyVariable[];
  outputs: FuzzyVariable[];
  rules: { text: string; degree: Float }[];
}

export interface FuzzyVariable {
  name: string;
  value: Float;
  terms: { name: string; degree: Float }[];
}

/**
 * Each word of `text` must be in the agent's name, in one of its kinds, or in the path of a state that it is in, in any
 * letter case. There are 50 agents a page.
 */
export interface Matches {
  total: number;
  agents: (AgentRef & { behavior: string; states: string[] })[];
}

// An agent over time.

export interface History {
  /** The ticks that it covers, which may be fewer than were asked for. */
  from: number;
  to: number;
  /** The server has more to work out: ask again. */
  partial: boolean;
  /** Each lasts from its tick until the next. They are the paths of its innermost states; none while it is not alive. */
  bands: { tick: number; states: string[] }[];
  /** In order of tick. */
  marks: Mark[];
  /** The ticks at which `plots` have values; at most about 1,000. */
  ticks: number[];
  /** Inputs and vars that are numbers or bools, and such as `position.x` and `size(route)`. Null where there is none. */
  plots: { name: string; values: (number | null)[] }[];
}

export interface Mark {
  tick: number;
  kind: "transition" | "received" | "sent" | "emitted" | "logged" | "fault";
  /** Such as `find_leaf -> run_away when ...` or `hit(damage = 40) from guard#2`. */
  text: string;
}

// An export.

export interface Export {
  status: Status;
  charts: Chart[];
  /** Evenly spread over the ticks, first and last included, with `agent` null. Their dots include the agents below. */
  frames: Frame[];
  /**
   * `details` ascend by tick. They have every tick in a short recording. In a long one they have those of `frames`, and
   * those in which the agent took a transition. The page shows the latest that is not after its tick, and says which.
   */
  agents: (AgentRef & { behavior: string; history: History; details: AgentDetail[] })[];
}
