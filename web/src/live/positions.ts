// The report's plane, at the time on show.
import { whenChanged } from "../changes";
import { html } from "../dom";
import type { HopRow, PositionRow, SceneryRow } from "../picture";
import { plane } from "../views/plane";
import { ALL_ROWS, Latest, Strands } from "./rows";
import type { Session } from "./session";
import type { ViewType } from "./view";

const PATH_ROOM = { each: 3000, all: 60_000 };
const HOP_ROOM = { each: 16, all: 0 };

function create(session: Session) {
  const { stored } = session;
  const positions = new Strands<PositionRow>(
    ({ node, estimated }) => `${estimated} ${node}`,
    stored ? ALL_ROWS : PATH_ROOM,
  );
  const hops = new Strands<HopRow>(
    ({ node, destination }) => `${node} ${destination}`,
    stored ? ALL_ROWS : HOP_ROOM,
  );
  const scenery = new Latest<SceneryRow>(({ time, ...row }) => JSON.stringify(row));
  session.follow("positions", positions);
  session.follow("hops", hops);
  session.follow("scenery", scenery);

  const room = html("div", { class: "room" });
  const view = plane({
    height: () => room.clientHeight,
    pick: (name) => session.select(name),
  });
  room.append(view.canvas);
  const load = whenChanged(() => view.load({ positions, hops }, scenery.all));

  function draw(time: number) {
    load(positions.version, hops.version, scenery.version);
    view.update({ time, selection: session.selection });
  }

  return { element: html("div", { class: "plane" }, view.toolbar, room, view.notes), draw };
}

export const positionsView: ViewType<Session> = {
  title: "Positions",
  suits: (session) => session.has("positions"),
  create,
};
