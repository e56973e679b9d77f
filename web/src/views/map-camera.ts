// Looks at the earth, as a flat map or as a globe. d3-geo cuts shapes at the edge and the poles.
import {
  type GeoProjection,
  geoCentroid,
  geoDistance,
  geoEquirectangular,
  geoOrthographic,
} from "d3-geo";
import { clamp, extent } from "../numbers";
import type { Point } from "../widgets/stage";
import type { Steerable } from "../widgets/steering";
import type { LonLat } from "./map-state";

const DEGREE = Math.PI / 180;

/** In radians: places that lie within this of their centre are first shown on the globe. */
const LARGEST_REGION = 0.9;

/** In pixels to the radian: about a metre to the pixel. */
const LARGEST_SCALE = 6e6;

/** The longitude opposite the widest gap between the places, so that the map's edge cuts little. */
function middleLongitude(places: LonLat[]): number {
  const longitudes = places
    .map(([longitude]) => ((longitude % 360) + 360) % 360)
    .sort((a, b) => a - b);
  let [middle, widest] = [0, 20];
  longitudes.forEach((longitude, i) => {
    const gap = (longitudes[i + 1] ?? (longitudes[0] ?? 0) + 360) - longitude;
    if (gap > widest) [middle, widest] = [longitude + gap / 2 + 180, gap];
  });
  return middle;
}

export class MapCamera implements Steerable {
  readonly linear = false;
  readonly #middle: LonLat;
  readonly #radius: number;
  #globe: boolean;
  #centre: LonLat = [0, 0];
  /** Against the scale at which the whole earth fits. */
  #zoom = 1;
  #size: Point = [2, 1];
  #fitted = true;

  /** All `places` are in sight, with a `margin` in radians. The map's edge avoids the `chief` ones. */
  constructor(
    private readonly places: LonLat[],
    private readonly chief: LonLat[],
    private readonly margin: number,
    private readonly changed: () => void,
  ) {
    const centroid = geoCentroid({ type: "MultiPoint", coordinates: places });
    this.#middle = Number.isFinite(centroid[0]) ? centroid : [0, 0];
    this.#radius = extent(places.map((place) => geoDistance(place, this.#middle)))[1];
    this.#globe = this.#radius < LARGEST_REGION;
  }

  get globe(): boolean {
    return this.#globe;
  }

  set globe(globe: boolean) {
    this.#globe = globe;
    this.showAll();
  }

  /** In pixels to the radian. */
  get scale(): number {
    const [width, height] = this.#size;
    return this.#zoom * (this.#globe ? Math.min(width, height) / 2 - 8 : width / (2 * Math.PI));
  }

  /** In radians from the centre: nothing further is on show. */
  get horizon(): number {
    const corner = Math.hypot(...this.#size) / 2 / this.scale;
    return this.#globe ? Math.asin(Math.min(corner, 1)) : corner * Math.SQRT2;
  }

  get centre(): LonLat {
    return this.#centre;
  }

  projection(): GeoProjection {
    const [longitude, latitude] = this.#centre;
    const [width, height] = this.#size;
    const projection = this.#globe
      ? geoOrthographic().rotate([-longitude, -latitude])
      : geoEquirectangular().rotate([-longitude, 0]).center([0, latitude]);
    return projection
      .scale(this.scale)
      .translate([width / 2, height / 2])
      .clipExtent([
        [-10, -10],
        [width + 10, height + 10],
      ]);
  }

  /** Whether a place is on the near side. */
  faces(place: LonLat): boolean {
    return !this.#globe || geoDistance(place, this.#centre) < Math.PI / 2;
  }

  /** Takes the canvas's width, and returns its height. */
  resize(width: number): number {
    const size: Point = [width, Math.round(this.#globe ? Math.min(width, 600) : width / 2)];
    const same = size.every((length, i) => length === this.#size[i]);
    this.#size = size;
    if (this.#fitted && !same) this.#fit();
    return size[1];
  }

  #moveTo([longitude, latitude]: LonLat): void {
    const limit = this.#globe ? 90 : Math.max(0, 90 - this.#size[1] / 2 / this.scale / DEGREE);
    this.#centre = [longitude % 360, clamp(latitude, -limit, limit)];
  }

  #zoomBy(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, 1, (LARGEST_SCALE / this.scale) * this.#zoom);
  }

  #fit(): void {
    const regional = this.#radius < LARGEST_REGION;
    this.#zoom = 1;
    this.#centre = this.#globe
      ? this.#middle
      : [middleLongitude(this.chief.length ? this.chief : this.places), 0];
    if (!regional) return;
    const projection = this.projection();
    const points = this.places.map((place): Point => projection(place) ?? [NaN, NaN]);
    const [left, right] = extent(points.map(([x]) => x));
    const [top, bottom] = extent(points.map(([, y]) => y));
    const room = 2 * this.margin * this.scale;
    const [width, height] = this.#size;
    this.#zoomBy(0.88 * Math.min(width / (right - left + room), height / (bottom - top + room)));
    this.#moveTo(projection.invert?.([(left + right) / 2, (top + bottom) / 2]) ?? this.#middle);
  }

  #shift(right: number, down: number): void {
    const [longitude, latitude] = this.#centre;
    const degrees = 1 / this.scale / DEGREE;
    // A parallel is short near a pole, but never so short that a nudge spins the globe.
    const parallel = this.#globe ? Math.max(Math.cos(latitude * DEGREE), this.horizon / 3) : 1;
    this.#moveTo([
      longitude + (right * this.#size[0] * degrees) / parallel,
      latitude - down * this.#size[1] * degrees,
    ]);
  }

  pan(right: number, down: number): void {
    this.#shift(right, down);
    this.#fitted = false;
    this.changed();
  }

  zoom(factor: number, x = 0.5, y = 0.5): void {
    const [width, height] = this.#size;
    const anchor = this.projection().invert?.([x * width, y * height]);
    this.#zoomBy(factor);
    // On the globe, a shift is only nearly what it looks like, so it takes a few.
    for (let i = 0; anchor && i < 4; i++) {
      const [atX, atY] = this.projection()(anchor) ?? [NaN, NaN];
      if (Number.isFinite(atX + atY)) this.#shift(atX / width - x, atY / height - y);
    }
    this.pan(0, 0);
  }

  showAll(): void {
    this.#fitted = true;
    this.#fit();
    this.changed();
  }
}
