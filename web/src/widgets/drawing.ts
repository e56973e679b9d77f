// A chart that is drawn for its width and colours, and again when either changes.

type Draw = (host: HTMLElement, width: number) => void;

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

class Drawing extends HTMLElement {
  #width = 0;

  // A frame later, because drawing changes the height that is being observed.
  readonly #observer = new ResizeObserver(() =>
    requestAnimationFrame(() => this.clientWidth !== this.#width && this.redraw()),
  );

  constructor(
    private readonly draw: Draw,
    private readonly erase?: () => void,
  ) {
    super();
  }

  readonly redraw = () => {
    if (!this.clientWidth) return;
    this.#width = this.clientWidth;
    this.erase?.();
    this.draw(this, this.#width);
  };

  connectedCallback() {
    this.#observer.observe(this);
    darkScheme.addEventListener("change", this.redraw);
    this.redraw();
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    darkScheme.removeEventListener("change", this.redraw);
    this.erase?.();
  }
}

customElements.define("orr-drawing", Drawing);

/** `erase` is called before each drawing, and when the chart leaves the page. */
export function drawing(draw: Draw, erase?: () => void): HTMLElement {
  return new Drawing(draw, erase);
}

/** No script runs once a page is laid out for paper, so it takes paper's look just before. */
export function setPrinting(printing: boolean): void {
  document.documentElement.classList.toggle("printing", printing);
  for (const element of document.querySelectorAll<Drawing>("orr-drawing")) element.redraw();
}

// Asking for a style makes the browser style all that has changed, so each is asked for once.
const colours = new Map<string, string>();
let fontFamily: string | undefined;

/** A colour of the style sheet, for a canvas. */
export function colour(name: string): string {
  const { documentElement: root } = document;
  const key = `${name} ${darkScheme.matches} ${root.className}`;
  const value = colours.get(key) ?? getComputedStyle(root).getPropertyValue(`--${name}`);
  colours.set(key, value);
  return value;
}

export function font(size: number, weight = 400): string {
  fontFamily ??= getComputedStyle(document.body).fontFamily;
  return `${weight} ${size}px ${fontFamily}`;
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function textWidth(text: string, textFont: string): number {
  if (!ruler) return 0;
  ruler.font = textFont;
  return ruler.measureText(text).width;
}

/** The text, or as much of its start as fits with an ellipsis. */
export function shortened(text: string, textFont: string, width: number): string {
  if (textWidth(text, textFont) <= width) return text;
  const letters = [...text].slice(0, width / 3);
  while (letters.length && textWidth(`${letters.join("")}…`, textFont) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** Green carries most of the lightness of a colour written as #rrggbb. */
export function inkOn(fill: string): string {
  return Number.parseInt(fill.slice(3, 5), 16) > 0x88 ? "#000" : "#fff";
}

/** Sizes and clears a canvas, for drawing in CSS pixels. */
export function freshContext(canvas: HTMLCanvasElement, width: number, height: number) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser has no canvas to draw on");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = font(11);
  context.lineJoin = "round";
  return context;
}

/** The colours that tell signals and nodes apart, in turn. */
export function seriesColour(index: number): string {
  return `series-${index % 8}`;
}
