// What the rows of each table mean for the world. docs/feed.md lists their columns.
import type {
  DetectionRow,
  ObjectRow,
  SensorRow,
  ShotRow,
  Timed,
  TrackRow,
  WaypointRow,
} from "../picture";
import type { Place } from "./earth";
import { type SegmentRow, segment } from "./motion";
import { Reckoning, type ReckoningRow } from "./reckoning";
import type { Description, Emission, World } from "./world";

type Of<Row> = Row & Timed & { object: string };

export function readersFor(world: World) {
  return {
    objects: (row: ObjectRow) => world.describe(row.object, row.time, row),
    places: (row: Place & Timed & { name: string }) => world.addPlace(row.name, row),
    waypoints: (row: WaypointRow) => world.addWaypoint(row.object, row),
    motions: (row: Of<SegmentRow>) => world.move(row.object, segment(row)),
    entities: (row: Of<Description & ReckoningRow>) => {
      if (row.status !== "removed") world.move(row.object, new Reckoning(row));
      world.describe(row.object, row.time, row);
    },
    sensors: (row: SensorRow) => world.addSensor(row.object, row.component, row.time, row.range),
    emissions: (row: Of<Emission & { emitter: number }>) =>
      world.addEmission(row.object, String(row.emitter), row),
    detections: (row: DetectionRow) => world.addDetection(row),
    tracks: (row: TrackRow) => world.addTrack(row),
    shots: (row: ShotRow) => world.addShot(row),
  };
}
