// What the live page offers a view, and what it asks of one. A view is the same for a run, a
// finished result, a federation and an exercise: it gets rows, and is told what time to draw.
import type { Clock } from "../clock";

/** Of one table's rows, which are shaped as in picture.ts. */
export interface Follower<Row> {
  /** In the order of commitment. */
  add(rows: Row[]): void;
  /** Forget all rows: another run begins, or the page catches up after a lost connection. */
  reset(): void;
  /** The rows with these key cells are gone. */
  remove?(key: Partial<Row>): void;
  /** Of the rows after that time, only the last `keep` of each key are sure to have come. */
  missed?(since: number, keep: number): void;
}

export type Facts = () => [label: string, text: string][];

export interface Watch {
  readonly clock: Clock;
  /** A finished result: all rows come at once and must be kept, since time may go back. */
  readonly stored: boolean;
  /** The latest time that the feed has named; of a result, its end. */
  readonly committed: number;
  /** The types of the model's components, such as "machine"; empty if there is no model. */
  readonly types: ReadonlySet<string>;
  /** The full name of the entity or component on show in the inspector, or "". */
  readonly selection: string;

  /** Asks for another `draw`, as an animation does. */
  redraw(): void;
  /** Whether the feed has rows of this table, as far as is known so far. */
  has(table: string): boolean;
  follow<Row>(table: string, follower: Follower<Row>): void;
  /** The inspector shows its queries and commands. `facts` stand above them, and are kept fresh. */
  select(name: string, facts?: Facts): void;
  /** Gives a command such as "ships[1].redirect", with values as a scenario writes them. */
  command(name: string, fields: Record<string, unknown>): void;
  /** The full names of the commands that an entity or component takes now. */
  commandsOf(name: string): string[];
}

export interface View {
  /** It fills the stage, whose size the page sets. */
  readonly element: HTMLElement;
  /**
   * At most once a frame and only while the view is on show: when the time, the rows, the
   * selection, the size or the colours have changed. `time` glides between the feed's messages and
   * never passes the committed time.
   */
  draw(time: number): void;
}

/** live/views.ts lists them, in the order of their tabs. */
export interface ViewType<Given extends Watch = Watch> {
  title: string;
  /** Asked again as tables appear. A view is made once, and lasts. */
  suits(watch: Given): boolean;
  create(watch: Given): View;
}
