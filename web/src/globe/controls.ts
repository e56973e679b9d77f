// The globe's controls and its key. They follow what the world holds, which may grow.
import { html, setChildren } from "../dom";
import { quantityText } from "../quantities";
import {
  button,
  capitalised,
  checkbox,
  choice,
  type LegendEntry,
  labelled,
  legend,
} from "../widgets/parts";
import { zoomButtons } from "../widgets/steering";
import { ASLANT, FROM_ABOVE } from "./camera";
import type { Globe } from "./globe";
import { LAYERS, type Settings } from "./painter";

const HOUR = 3600;
const TRAILS = [NaN, 0, 60, 600, HOUR, 24 * HOUR, Infinity];
const MOST_SIDES = 12;
const MOST_SUGGESTED = 50;

const SWATCHES = new Map([
  ["roundFrame", "disc"],
  ["diamondFrame", "diamond"],
]);

const KEYS: [layer: string, entry: LegendEntry][] = [
  ["ranges", ["Sensor range", "muted", "ring"]],
  ["emissions", ["Emission", "muted", "wedge"]],
  ["detections", ["Detection", "text", "speck"]],
  ["tracks", ["Track", "muted", "corners"]],
  ["shots", ["Hit", "blocked", "burst"]],
  ["shots", ["Miss", "undecided", "ring"]],
  ["shots", ["Destroyed", "muted", "cross"]],
];

function trailText(seconds: number): string {
  if (Number.isNaN(seconds)) return "Automatic";
  if (seconds === Infinity) return "Whole way";
  return seconds ? `Last ${quantityText(seconds, "s")}` : "None";
}

export class Controls {
  readonly toolbar: HTMLElement;
  readonly key = html("div", { class: "key" });
  readonly #viewpoint = html("span", { class: "viewpoint" });
  readonly #layers = html("div", {});
  readonly #tilt = button("3D", () => this.#toggleTilt(), "Tilt");
  readonly #follow = button("Follow", () => this.#toggleFollow());
  #contents = "";

  constructor(private readonly globe: Globe) {
    const trails = choice(TRAILS.map(trailText), (i) => this.#set({ trail: TRAILS[i] ?? NaN }));
    const layers = html(
      "details",
      { class: "layers" },
      html("summary", {}, "Layers"),
      html("div", {}, this.#layers, labelled("Trails", trails)),
    );
    const buttons = zoomButtons(globe.camera);
    buttons.append(this.#tilt, this.#follow);
    this.toolbar = html(
      "div",
      { class: "toolbar" },
      html("span", { class: "controls" }, this.#viewpoint, this.#finder(), layers),
      buttons,
    );
  }

  #set(change: Partial<Settings>): void {
    Object.assign(this.globe.settings, change);
    this.globe.redraw();
  }

  /** Flat also puts north back at the top. */
  #toggleTilt(): void {
    const { camera } = this.globe;
    const { bearing, tilt } = camera.pose;
    const wanted = tilt ? FROM_ABOVE : ASLANT;
    camera.orbit(wanted.bearing - bearing, wanted.tilt - tilt);
  }

  #toggleFollow(): void {
    this.globe.follows = !this.globe.follows;
    this.globe.redraw();
  }

  #finder(): HTMLElement {
    const { globe } = this;
    const list = html("datalist", { id: "globe-names" });
    const input = html("input", {
      type: "search",
      list: list.id,
      placeholder: "Find by name",
      "aria-label": "Find on the globe",
    });
    const matches = () => {
      const text = input.value.trim().toLowerCase();
      return globe.world.things.filter(({ label }) => label.toLowerCase().includes(text));
    };
    const suggest = () => {
      const options = matches().slice(0, MOST_SUGGESTED);
      setChildren(
        list,
        options.map(({ label }) => html("option", { value: label })),
      );
    };
    Object.assign(input, { oninput: suggest, onfocus: suggest });
    input.onchange = () => {
      const found = input.value ? matches() : [];
      const thing =
        globe.world.find(input.value) ??
        found.find(({ label }) => label === input.value) ??
        found[0];
      if (thing) globe.centre(thing);
      globe.select(thing);
    };
    return html("span", {}, input, list);
  }

  #rebuild(): void {
    const { world, settings } = this.globe;
    const camps = world.camps.filter(({ name }) => name).slice(0, MOST_SIDES);
    const views = [
      { title: "Truth", camp: undefined, ghosts: false },
      ...camps.flatMap((camp) => [
        { title: `What ${camp.name} sees`, camp, ghosts: false },
        { title: `${capitalised(camp.name)} against the truth`, camp, ghosts: true },
      ]),
    ];
    const viewpoint = choice(
      views.map(({ title }) => title),
      (i) => this.#set({ camp: views[i]?.camp, ghosts: views[i]?.ghosts }),
    );
    viewpoint.selectedIndex = views.findIndex(
      ({ camp, ghosts }) => camp === settings.camp && ghosts === settings.ghosts,
    );
    setChildren(this.#viewpoint, camps.length > 1 && labelled("Show", viewpoint));
    const layers = LAYERS.filter((name) => world.layers.has(name));
    const switches = layers.map((name) =>
      checkbox(capitalised(name), settings.layers[name], (on) =>
        this.#set({ layers: { ...settings.layers, [name]: on } }),
      ),
    );
    setChildren(this.#layers, switches);
    const entries = [
      ...camps.map(
        ({ name, colour, frame }): LegendEntry => [capitalised(name), colour, SWATCHES.get(frame)],
      ),
      ...KEYS.flatMap(([layer, entry]) => (world.layers.has(layer) ? [entry] : [])),
    ];
    setChildren(this.key, entries.length > 0 && legend(entries));
  }

  /** After each frame. */
  update(): void {
    const { world, camera, settings, follows } = this.globe;
    const contents = `${world.camps.length} ${world.layers.size}`;
    if (contents !== this.#contents) this.#rebuild();
    this.#contents = contents;
    this.#tilt.ariaPressed = String(camera.pose.tilt > 0);
    this.#follow.ariaPressed = String(follows);
    this.#follow.disabled = !settings.selected;
  }
}
