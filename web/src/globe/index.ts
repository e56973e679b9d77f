// The globe as a view of the live page.
import { html } from "../dom";
import type { View, ViewType, Watch } from "../live/view";
import { Controls } from "./controls";
import { Globe } from "./globe";
import { redirection } from "./redirection";
import { readersFor } from "./rows";
import { type Thing, trackKey, World } from "./world";

type Key = { object?: string; component?: string; track?: number };

/** A change of `objects` stands for all tables, since the page forgets them together. */
function follow(watch: Watch, globe: Globe): void {
  const { world } = globe;
  const forget = ({ object = "" }: Key) => world.recorded || world.remove(object);
  const removers: Record<string, (key: Key) => unknown> = {
    objects: forget,
    entities: forget,
    motions: forget,
    waypoints: (key) => world.find(key.object ?? "")?.descriptions.length || forget(key),
    tracks: (key) => world.tracks.delete(trackKey(key)),
  };
  for (const [table, read] of Object.entries(readersFor(world))) {
    watch.follow<never>(table, {
      add(rows) {
        if (world.recorded !== watch.stored) globe.showAll();
        world.recorded = watch.stored;
        for (const row of rows) read(row);
        globe.redraw();
      },
      reset() {
        if (table === "objects") world.clear();
        globe.redraw();
      },
      remove(key) {
        removers[table]?.(key);
        globe.redraw();
      },
    });
  }
}

/** In milliseconds. */
const [SLOW_FRAME, LONGEST_REST] = [40, 1000];

/** Without a GPU a frame holds the page up. As time passes, a slow one is therefore followed by a
 * rest as long, in which the page keeps up with the feed. */
function pacer(globe: Globe, watch: Watch): (time: number) => void {
  let restsUntil = 0;
  return (time) => {
    const begun = performance.now();
    const passes = !watch.stored && time !== globe.time;
    if (passes && begun < restsUntil) return watch.redraw();
    globe.draw(time);
    if (!passes) return;
    restsUntil = begun + LONGEST_REST;
    setTimeout(() => {
      const took = performance.now() - begun;
      restsUntil = took > SLOW_FRAME ? begun + took + Math.min(took, LONGEST_REST) : 0;
    });
  };
}

function create(watch: Watch): View {
  const world = new World(watch.stored);
  const select = (thing: Thing | undefined) =>
    watch.select(
      thing?.label ?? "",
      thing && (() => globe.factsOf(world.find(thing.name) ?? thing)),
    );
  const globe: Globe = new Globe({
    world,
    clock: () => watch.clock,
    end: () => watch.committed,
    fillsPage: true,
    selected: select,
    redraw: () => watch.redraw(),
  });
  const controls = new Controls(globe);
  const orders = redirection(globe, watch);
  const drawGlobe = pacer(globe, watch);
  follow(watch, globe);
  globe.element.append(orders.element);

  /** What is selected elsewhere on the page is selected here, and brought into sight. */
  function adoptSelection() {
    const { settings, camera, time } = globe;
    if ((settings.selected?.label ?? "") === watch.selection) return;
    const thing = world.find(watch.selection.split(".")[0] ?? "");
    const position = thing !== settings.selected && thing?.motionAt(time)?.at(time);
    if (thing && position && !camera.point(position)) globe.centre(thing);
    settings.selected = thing;
  }

  return {
    element: html("div", { class: "globe-view" }, controls.toolbar, globe.element, controls.key),
    draw(time) {
      adoptSelection();
      drawGlobe(time);
      controls.update();
      orders.update();
    },
  };
}

export const globeView: ViewType = {
  title: "Globe",
  suits: (watch) => ["objects", "waypoints", "entities"].some((table) => watch.has(table)),
  create,
};
