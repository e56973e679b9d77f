// The globe's picture and what the pointer does on it. WebGL draws the earth and all that is on it,
// and a canvas over that has the texts.
import type { Clock } from "../clock";
import { html } from "../dom";
import { clamp } from "../numbers";
import { colour, font, freshContext } from "../widgets/drawing";
import { hint } from "../widgets/parts";
import { nearest, type Point, Scene } from "../widgets/stage";
import { steer } from "../widgets/steering";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { Camera } from "./camera";
import { type Place, placeOf, placeText } from "./earth";
import { type Fact, factsOf } from "./facts";
import { Framing } from "./framing";
import type { Renderer } from "./gl/renderer";
import { Grid } from "./grid";
import { LAYERS, Painter, type Settings } from "./painter";
import { paintSightings } from "./sightings";
import { Sketch } from "./sketch";
import { Swarm } from "./swarm";
import { COLOURS } from "./symbols";
import type { Thing, World } from "./world";

/** In pixels: how near the pointer must be to a symbol, and how far it may move in a click. */
const [REACH, SLIP] = [14, 4];

/** With so few of a crowd in the picture, they are drawn in full, or with trails. They stay so until
 * half as many again have come, or the picture would flicker. */
const [FEW_IN_FULL, FEW_WITH_TRAILS] = [40, 300];

export interface GlobeOptions {
  world: World;
  clock: () => Clock;
  /** Of a recording. */
  end: () => number;
  /** The plain wheel zooms, as there is no page to scroll. */
  fillsPage: boolean;
  /** Hears of what the user selects. */
  selected?(thing: Thing | undefined): void;
  /** Asks for a `draw` in the next frame. */
  redraw(): void;
}

export class Globe {
  readonly settings: Settings = {
    layers: Object.fromEntries(LAYERS.map((name) => [name, true])) as Settings["layers"],
    trail: NaN,
    ghosts: false,
  };
  readonly camera = new Camera(
    () => this.#steered(),
    () => this.showAll(),
  );
  readonly world: World;
  readonly element: HTMLElement;
  /** The camera stays over what is selected. */
  follows = false;
  /** While it is set, a click gives it a point and selects nothing. */
  picker?: (place: Place) => void;
  time = 0;

  readonly #earth = html("canvas", { class: "earth" });
  readonly #texts = html("canvas", {
    tabindex: 0,
    class: "stage",
    role: "img",
    "aria-label": "Globe. The arrow keys move it; plus and minus zoom.",
  });
  readonly #readout = html("output", { class: "readout", "aria-label": "Under the pointer" });
  readonly #sketch = new Sketch(this.camera);
  readonly #grid = new Grid(this.camera, this.#sketch);
  readonly #swarm: Swarm;
  readonly #framing: Framing;
  #renderer?: Renderer | null;
  #inFull = false;
  #withTrails = false;
  #theme = "";
  /** What the last frame depended on. */
  #drawn = "";
  #scene?: Scene;
  #painter?: Painter;
  #pointer?: PointerEvent;

  constructor(private readonly options: GlobeOptions) {
    this.world = options.world;
    this.#swarm = new Swarm(this.world, this.#sketch.crowd);
    this.#framing = new Framing(this.world, this.camera, options.end);
    this.element = html("div", { class: "globe" }, this.#earth, this.#texts, this.#readout);
    this.#earth.addEventListener("webglcontextrestored", () => this.redraw());
    this.#listen(this.#texts);
  }

  #listen(canvas: HTMLCanvasElement): void {
    const { camera } = this;
    let pressed: Point = [0, 0];
    const orbits = (event: PointerEvent) =>
      event.buttons === 2 || (event.buttons && event.shiftKey);
    // These come before those of `steer`, which take the plain drag.
    canvas.addEventListener("pointermove", (event) => {
      if (!orbits(event)) return;
      camera.orbit(-event.movementX / 200, -event.movementY / 200);
      event.stopImmediatePropagation();
    });
    canvas.addEventListener("wheel", (event) => {
      if (!this.options.fillsPage) return;
      const factor = 2 ** clamp(-event.deltaY / 200, -1, 1);
      camera.zoom(factor, event.offsetX / camera.width, event.offsetY / camera.height);
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    steer(canvas, camera, (event) => {
      this.#pointer = event;
      this.#describe();
    });
    canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
      pressed = [offsetX, offsetY];
    });
    canvas.addEventListener("pointerleave", () => {
      this.#pointer = undefined;
      this.#readout.value = "";
    });
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onclick = ({ offsetX: x, offsetY: y }) => {
      if (Math.hypot(x - pressed[0], y - pressed[1]) <= SLIP) this.#click([x, y]);
    };
  }

  #steered(): void {
    this.#framing.active = false;
    this.#pointer = undefined;
    hideTooltip();
    this.redraw();
  }

  #click(at: Point): void {
    const ground = this.camera.groundAt(...at);
    if (!this.picker) this.select(this.#thingAt(at));
    else if (ground) this.picker(placeOf(ground));
  }

  #thingAt([x, y]: Point): Thing | undefined {
    const away = (at: Point | null) => (at ? Math.hypot(at[0] - x, at[1] - y) : Infinity);
    const near = this.#painter?.figures.filter(({ at, full }) => full && away(at) <= REACH) ?? [];
    const [best] = near.reverse().sort((a, b) => away(a.at) - away(b.at));
    return best?.thing ?? this.#swarm.nearest([x, y], REACH / 2);
  }

  /** As many digits of a degree as the scale tells apart. */
  get #digits(): number {
    return clamp(Math.ceil(Math.log10(1.1e5 / this.camera.scale)), 3, 6);
  }

  factsOf(thing: Thing): Fact[] {
    return factsOf(thing, this.time, this.#digits);
  }

  #describe(): void {
    if (!this.#pointer) return;
    const { offsetX: x, offsetY: y, clientX, clientY } = this.#pointer;
    const ground = this.camera.groundAt(x, y);
    const thing = this.picker ? undefined : this.#thingAt([x, y]);
    const facts = thing && this.factsOf(thing).map(([label, text]) => `${label}: ${text}`);
    const lines = thing
      ? [thing.label, ...(facts ?? [])]
      : nearest(this.#scene?.targets ?? [], x, y)?.describe();
    this.#readout.value = ground
      ? placeText({ ...placeOf(ground), altitude: 0 }, this.#digits)
      : "";
    this.#texts.classList.toggle("over", Boolean(thing));
    if (lines && !this.picker) showTooltip(clientX, clientY, lines);
    else hideTooltip();
  }

  select(thing: Thing | undefined): void {
    this.settings.selected = thing;
    this.options.selected?.(thing);
    this.redraw();
  }

  /** Brings it to the middle of the picture. */
  centre(thing: Thing): void {
    const position = thing.motionAt(this.time)?.at(this.time);
    if (!position) return;
    // What has only just come has not been framed yet, and the scale should suit it.
    this.#framing.step(this.time);
    this.#framing.active = false;
    this.camera.centre(position);
  }

  showAll(): void {
    this.follows = false;
    this.#framing.restart();
    this.redraw();
  }

  /** After any change but that of the time, the size or the colours. */
  redraw(): void {
    this.#drawn = "";
    this.options.redraw();
  }

  #startRenderer(): Renderer | null {
    const context = this.#earth.getContext("webgl2", { depth: false, preserveDrawingBuffer: true });
    if (context && window.OrreryRenderer) return new window.OrreryRenderer(this.#earth, context);
    this.element.append(
      hint("The globe needs WebGL 2, which this browser lacks or has switched off."),
    );
    return null;
  }

  draw(time: number): void {
    const { camera, settings, world, element } = this;
    const [width, height, sketch] = [element.clientWidth, element.clientHeight, this.#sketch];
    this.time = time;
    const theme = colour("card");
    const wanted = [time, width, height, devicePixelRatio, theme, settings.selected?.name].join();
    if (!width || !height || wanted === this.#drawn) return;
    this.#drawn = wanted;
    if (this.#renderer === undefined) this.#renderer = this.#startRenderer();
    if (this.#theme !== theme) this.#renderer?.setColours(COLOURS.map(colour));
    this.#theme = theme;
    if (width !== camera.width || height !== camera.height) {
      camera.resize(width, height);
      if (this.#framing.active) this.#framing.restart();
    }
    if (settings.selected) settings.selected = world.find(settings.selected.name);
    if (this.follows && settings.selected) this.centre(settings.selected);
    if (this.#framing.step(time)) this.redraw();

    const scene = new Scene(freshContext(this.#texts, width, height), width, height);
    const frame = { ...settings, world, time, clock: this.options.clock(), camera, sketch, scene };
    scene.context.font = font(11, 500);
    sketch.clear();
    this.#grid.draw(scene);
    this.#swarm.draw(camera, time, settings);
    const { count } = sketch.crowd;
    this.#inFull = count <= FEW_IN_FULL * (this.#inFull ? 1.5 : 1);
    this.#withTrails = count <= FEW_WITH_TRAILS * (this.#withTrails ? 1.5 : 1);
    const painter = new Painter(frame, this.#withTrails ? this.#swarm.shown() : [], this.#inFull);
    if (this.#inFull) sketch.crowd.count = 0;
    painter.paintBelow();
    paintSightings(frame);
    painter.paintSymbols();
    this.#renderer?.draw(camera, sketch);
    [this.#scene, this.#painter] = [scene, painter];
    this.#describe();
  }
}
