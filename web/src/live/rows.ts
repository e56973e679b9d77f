// Ways to keep a table's rows. In a run none of them grows with time.
import { clamp } from "../numbers";
import { type Layer, rowAt, type Strand, type Timed } from "../picture";
import type { Follower } from "./view";

/** The latest row of each key. */
export class Latest<Row> implements Follower<Row> {
  /** It rises with each change. */
  version = 0;
  /** It rises as keys come and go. */
  edition = 0;
  readonly #rows = new Map<unknown, Row>();

  constructor(
    private readonly keyOf: (row: Row) => unknown = () => "",
    private readonly most = Infinity,
  ) {}

  get all(): Row[] {
    return [...this.#rows.values()];
  }

  get size(): number {
    return this.#rows.size;
  }

  get(key: unknown = ""): Row | undefined {
    return this.#rows.get(key);
  }

  add(rows: Row[]): void {
    const { size } = this;
    for (const row of rows) this.#rows.set(this.keyOf(row), row);
    if (this.size > size) this.edition++;
    for (const key of this.#rows.keys()) {
      if (this.#rows.size <= this.most) break;
      this.#rows.delete(key);
    }
    this.version++;
  }

  remove(key: Partial<Row>): void {
    this.#rows.delete(this.keyOf(key as Row));
    this.version++;
    this.edition++;
  }

  reset(): void {
    this.#rows.clear();
    this.version++;
    this.edition++;
  }
}

/** The last rows of a table without a key. */
export function logOf<Row>(most: number): Latest<Row> {
  return new Latest<Row>((row) => row, most);
}

/** The most rows of one strand, and of all together. Each strand may have the least. */
export interface Room {
  each: number;
  all: number;
}

export const ALL_ROWS: Room = { each: Infinity, all: Infinity };

const LEAST_ROWS = 16;

/** The recent rows of each key, in the shape that the report's views take. */
export class Strands<Row extends Timed> implements Follower<Row>, Layer<Row> {
  readonly strands: Strand<Row>[] = [];
  readonly omitted = 0;
  version = 0;
  /** It rises as strands come and go. */
  edition = 0;
  readonly #byKey = new Map<string, Strand<Row>>();

  constructor(
    private readonly keyOf: (row: Row) => string,
    private readonly room: Room,
    /** An old row for which this holds is kept. */
    private readonly lasts: (row: Row) => boolean = () => false,
  ) {}

  rowsOf(key: string): readonly Row[] {
    return this.#byKey.get(key)?.rows ?? [];
  }

  at(key: string, time: number): Row | undefined {
    return rowAt(this.rowsOf(key), time);
  }

  add(rows: Row[]): void {
    const most = clamp(this.room.all / (this.strands.length + 1), LEAST_ROWS, this.room.each);
    for (const row of rows) {
      const strand = this.#byKey.get(this.keyOf(row));
      if (!strand) this.#begin(row);
      else if (this.append(strand.rows, row) > most) this.#shorten(strand, most * 0.75);
    }
    this.version++;
  }

  reset(): void {
    this.#byKey.clear();
    this.strands.length = 0;
    this.version++;
    this.edition++;
  }

  missed(since: number, keep: number): void {
    for (const strand of this.strands) {
      const sure = strand.rows.at(-keep)?.time ?? since;
      if (sure > since) strand.begin = Math.max(strand.begin ?? 0, sure);
    }
  }

  /** Returns how many rows there are now. */
  protected append(rows: Row[], row: Row): number {
    return rows.push(row);
  }

  #begin(row: Row): void {
    const strand: Strand<Row> = {
      rows: [row],
      end: Infinity,
      thinned_from: 0,
      grain: 0,
      sample: 1,
    };
    this.#byKey.set(this.keyOf(row), strand);
    this.strands.push(strand);
    this.edition++;
  }

  #shorten(strand: Strand<Row>, count: number): void {
    const first = strand.rows.length - count;
    strand.begin = Math.max(strand.begin ?? 0, strand.rows[Math.floor(first)]?.time ?? 0);
    strand.rows = strand.rows.filter((row, i) => i >= first || this.lasts(row)) as [Row];
  }
}
