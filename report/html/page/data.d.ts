// The data of a page, as page.c, description.c and measurements.c write it.
// A number that refers to something is its position in that list, or -1. Times are in seconds.

/** A position in `Data.series`, or -1 if there was no room for it. */
type SeriesNumber = number;

/** One quantity of an entry. What was not measured is null. */
type Column = [
  measuredPlaces: number,
  total: number | null, // the time's sum; else as `whole`
  mean: number | null,
  minimum: number | null,
  maximum: number | null,
  whole: number | null, // all places taken as one, in the mean of the repeats
  deviation: number | null, // of `whole` over the repeats
  coverage: number,
  values: SeriesNumber,
  peak: number | null, // each run's highest place, in the mean of the repeats
  reason?: string, // why some value is absent
];

type Scope = "inclusive" | "exclusive";

/** One group's measurements of one region. The weightiest entry is first. */
interface Entry extends Record<Scope, Column[]> {
  region: number;
  group: number;
  flags: number;
  runs: number;
  count: number; // of the places that ran it
  listed: number; // those of them in `Data.places`
  weight: number; // of its times in a sum over the groups; 0 if another was counted at once
  places: SeriesNumber;
}

interface Region {
  name: string;
  kind: "program" | "marker" | "function" | "sample";
  file: string;
  line: number;
  label: string;
  role: "own" | "share" | "mpi" | "wait" | "idle" | "unsampled" | "ours" | "context" | "inlined";
  placeholder: "" | "thread" | "measuring" | "unnamed" | "cut" | "callers" | "untimed";
  library: boolean;
}

/** What a metric stands for, in the words of result/meaning.c. "" is for not set. */
type Meaning = { scale: number } & Record<
  "direction" | "role" | "subject" | "flow" | "precision" | "vectors",
  string
>;

interface Cpu {
  id: number;
  core: number;
  llc: number;
  numa: number;
  socket: number;
}

interface Loop {
  routine: string;
  file: string;
  line: number;
  last_line: number;
  offset?: number;
  share: number;
  vector_share: number | null;
  vector_bits: number | null;
  cpu_vector_bits: number | null;
  flops: number | null;
  bytes_loaded: number | null;
  bytes_stored: number | null;
  divides: number | null;
  square_roots: number | null;
  gathers: number | null;
  calls: number | null;
  upper_bounds: boolean;
  optimisation: string | null;
}

interface Machine {
  name: string;
  type: string;
  clock: number;
  sockets: number;
  numaDomains: number;
  cpus: Cpu[];
}

interface Program {
  path: string;
  routines: { name: string; file: string; line: number; lastLine: number; library: boolean }[];
  calls: [caller: number, callee: number, line: number][];
}

interface Curve {
  group: number;
  firstPlace: number;
  intervalsPerPoint: number;
  ends: number[];
  lines: SeriesNumber[][]; // by place, then each event per second and each metric
}

interface Ceiling {
  name: string;
  kernel: string;
  bandwidth: boolean;
  rate: number;
  cpus: number;
}

interface Change {
  region: string;
  file: string;
  line: number; // of a sample; else 0
  size: string; // of the runs, if a side is a scaling study; else ""
  group: string;
  quantity: string;
  old: number | null;
  new: number | null;
  percent: number | null;
  noise: number | null;
  verdict: string;
}

type UserEvent = { name: string } & Record<
  "count" | "total" | "mean" | "minimum" | "maximum" | "deviation",
  number | null
>;

interface WaitAmount {
  waited: number | null;
  error: number;
  basis: "measured" | "estimate" | "at least";
}

/** From report/waits.c, the longest first. A text that could not be told is "". */
interface Waits {
  damagedRanks: number;
  siteCount: number;
  causeCount: number;
  sites: (WaitAmount &
    Record<"site" | "routine", string> &
    Record<"calls" | "time" | "untold", number>)[];
  causes: (WaitAmount &
    Record<"ranks" | "site" | "kind" | "lateSite" | "activity", string> & { lateRank: number })[];
}

/** From report/digest/remarks.c. The text continues the name of the first region. */
interface Remark {
  title: string;
  text: string;
  topic: "trust" | "fault" | "share";
  regions: number[];
}

/** A place in the code, as findings and studies name it. */
interface Code {
  routine: string | null;
  file: string | null;
  line: number | null;
}

interface Finding extends Code {
  kind: string;
  title: string;
  rank: number | null;
  lost: number | null; // a share of the run
  text: string;
  advice: string;
  command: string | null;
  cures: boolean; // the command does; otherwise it looks closer
}

interface Verdict {
  judged: boolean; // if not, `not_checked` tells why
  seconds: number;
  ranks: number;
  threads: number;
  time: { key: string; label: string; share: number }[];
  findings: Finding[]; // the costliest first
  not_checked: { what: string; why: string }[];
}

type ScalingPoint = Record<"seconds" | "speedup" | "efficiency", number | null>;

interface ScaledRoutine extends Code {
  routine: string;
  wait: boolean;
  stops_scaling: boolean;
  scales_up_to: number | null; // a size
  judged_at: number;
  lost: number | null;
  sizes: ScalingPoint[];
}

/** As docs/scaling.md describes it. */
interface Scaling {
  mode: "strong" | "weak";
  base: number;
  judged: boolean;
  sizes: (ScalingPoint & { label: string } & Record<
      "ranks" | "threads" | "runs" | "failed",
      number
    >)[];
  routines: ScaledRoutine[];
}

interface Data {
  title: string;
  version: string;
  command: string[];
  notes: { text: string; reason?: string }[]; // a reason if it only tells why values are absent
  reportNotes: string[];
  metadata: string[]; // a key, its value, the next key...
  start: number;
  expectedRanks: number;
  cost: { share: number | null; regions: number[] }; // of measuring; seconds over all places
  loops: Loop[];
  loops_absent: string | null;
  efficiencies: { label: string; value: number; loss: string }[];
  sampled_groups: SampledGroup[];
  placement: PlacedMapping[];
  verdict?: Verdict | null;
  scaling?: Scaling;
  remarks: Remark[];
  repeats: number;
  runsOfRegion: number[]; // the repeats that hold it
  machines: Machine[];
  groups: { name: string; columns: string[]; counters: string[]; meanings: Meaning[] }[];
  regions: Region[];
  paths: [parent: number, region: number][];
  job: { ranks: number; places: number; cpus: number; hosts: string[] }; // the last three of all runs
  // Of a large job, only some.
  ranks: { rank: number; repeat: number; host: string; machine: number; status: number }[];
  places: [rank: number, kind: "cpu" | "thread" | "process", cpu: number, thread: number][];
  userEvents: UserEvent[];
  ceilings: Ceiling[];
  programs: Program[];
  sources: { path: string; lines: string[] }[];
  comparison?: { old: string; new: string; metric: string; changes: Change[] };
  entries: Entry[];
  stacks: {
    path: number;
    time: number;
    listed: number;
    places: SeriesNumber;
    times: SeriesNumber;
  }[];
  edges: { caller: number; callee: number; calls: number | null; time: number | null }[];
  curves: Curve[];
  omittedCurves: number;
  traffic?: { ranks: number; block: number; messages: SeriesNumber; bytes: SeriesNumber };
  waits?: Waits;
  digits: number; // significant ones, in the values of single places
  alphabet: string;
  series: [digits: number, base: number, width: number, codes: string][];
}

type Estimate = { estimate: number; error: number } | null;

interface EstimatedRow {
  routine: string;
  file: string;
  line: number;
  seconds: Estimate;
  events: Record<string, Estimate>;
  metrics: Record<string, Estimate>;
}

interface SampledGroup {
  group: string;
  absent: Record<string, string>; // events, and why
  total?: EstimatedRow;
  functions: EstimatedRow[];
  loops: EstimatedRow[];
}

interface PlacedMapping {
  rank: number;
  address: string;
  name: string;
  bytes: number;
  page_shares: number[]; // by node
  time_shares: (number | null)[];
  mismatch: number | null;
  misplaced: boolean;
  first_touch: { routine: string; file: string; line: number } | null;
}

/** One tab of the page. */
interface View {
  id: string;
  title: string;
  available: boolean;
  /** `width` is the room inside a card of the page's full width, in pixels. */
  render(width: number): Content;
}

type Content = Node | string | false | null | undefined | Content[];
