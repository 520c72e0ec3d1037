// What passes between the page, its worker and the player in `../player/`.

type Pair = [number, number];

/** The JSON that `Bundle` writes. */
interface Bundle {
  page: { panel: boolean; sound: string | null };
  piece: string;
  /** Base64, by name. */
  files: Record<string, string>;
}

type Order =
  | { do: "unpack"; bundle: Bundle }
  | { do: "open"; address: string; room: Pair; calm: boolean; resume: boolean }
  | { do: "print"; address: string }
  | { do: "advance"; steps: number }
  | { do: "resize"; room: Pair }
  | { do: "resolution"; share: number }
  | { do: "reseed"; seed: number }
  | { do: "walk"; forward: boolean }
  | { do: "scale"; factor: number }
  | { do: "set"; name: string; value: string }
  | { do: "point"; place: Pair | null }
  | { do: "pause" | "reset" | "address" };

/** As `flowfield params --json` gives it. */
interface Param {
  name: string;
  kind:
    | "number"
    | "integer"
    | "point"
    | "points"
    | "layers"
    | "times"
    | "seed"
    | "switch"
    | "choice"
    | "color"
    | "palette"
    | "text"
    | "formula";
  doc: string;
  group?: string;
  choices?: string[];
  min?: number | null;
  max?: number | null;
  log?: boolean;
  /** The least value above 0 on a logarithmic slider. */
  least: number | null;
}

/** What stays the same for as long as the page is open. */
interface Outline {
  sketch: string;
  canvas: Pair;
  params: Param[];
  palettes: Record<string, string[]>;
  /** The step of the sound at which the piece starts. */
  soundStart: number;
}

type Traits = Record<string, string | number | boolean>;

interface Status {
  seed: number;
  step: number;
  playing: boolean;
  /** The steps that have to be run before the picture is that of `step`. */
  left: number;
  /** The share of the screen's pixels along a side that are drawn. It is 1 while paused. */
  resolution: number;
  stirs: boolean;
  background: string;
  values: Record<string, string>;
  traits: Traits;
}

/** The answer to some orders. */
interface Answer {
  /** Why the player cannot go on. */
  failure?: string | null;
  /** Why the address was not followed. */
  refusal?: string | null;
  /** Why an order was not, and the parameter that it was for. */
  complaint?: { text: string; name: string | null } | null;
  status?: Status;
  outline?: Outline | null;
  address?: string | null;
  /** The size of a new picture. */
  picture?: Pair | null;
  /** Where its pixels are in the player's memory, or a PNG's bytes, and how many. */
  bytes?: Pair;
  /** The worker's copy of those. */
  bitmap?: ImageBitmap;
  png?: Blob;
  /** The milliseconds that the steps took. */
  spent?: number;
}

/** What the worker is sent. The first comes with the player: gzipped, in Base64. */
interface Errand {
  player?: string;
  orders: Order[];
}
