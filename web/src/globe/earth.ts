// Vectors and places on the WGS 84 ellipsoid, as in include/orrery/geo.h: metres and radians.
import { quantityText } from "../quantities";

export const DEGREE = Math.PI / 180;
export const RADIUS = 6378137;
export const FLATTENING = 1 / 298.257223563;
export const ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING);

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });
export const ZERO = vector(0, 0, 0);
export const times = (a: Vector, factor: number) =>
  vector(a.x * factor, a.y * factor, a.z * factor);
export const plus = (a: Vector, b: Vector, factor = 1) =>
  vector(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
export const minus = (a: Vector, b: Vector) => plus(a, b, -1);
export const dot = (a: Vector, b: Vector) => a.x * b.x + a.y * b.y + a.z * b.z;
export const length = (a: Vector) => Math.sqrt(dot(a, a));
export const unit = (a: Vector) => times(a, 1 / (length(a) || 1));
export const between = (a: Vector, b: Vector, share: number) => plus(a, minus(b, a), share);
export const cross = (a: Vector, b: Vector) =>
  vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

/** A vector turned towards its perpendicular. */
export const turned = (from: Vector, towards: Vector, angle: number) =>
  plus(times(from, Math.cos(angle)), towards, Math.sin(angle));

export function normalAt(latitude: number, longitude: number): Vector {
  const parallel = Math.cos(latitude);
  return vector(parallel * Math.cos(longitude), parallel * Math.sin(longitude), Math.sin(latitude));
}

const primeVertical = (sine: number) => RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);

/** The point at a height over the place whose normal is `up`. */
export function over(up: Vector, height: number): Vector {
  const radius = primeVertical(up.z);
  const reach = radius + height;
  return vector(up.x * reach, up.y * reach, up.z * (reach - ECCENTRICITY_SQUARED * radius));
}

/** As rows and people have it: in degrees. */
export interface Place {
  latitude: number;
  longitude: number;
  altitude: number;
}

export const isPlace = ({ longitude, latitude }: Place) =>
  Number.isFinite(longitude) && Number.isFinite(latitude) && Math.abs(latitude) <= 90;

export const normalOf = ({ latitude, longitude }: Place) =>
  normalAt(latitude * DEGREE, longitude * DEGREE);

export const positionOf = (place: Place) => over(normalOf(place), place.altitude || 0);

/** The normal on which a position lies. Each round gains two digits. */
export function normalUnder({ x, y, z }: Vector): Vector {
  let up = unit(vector(x, y, z / (1 - ECCENTRICITY_SQUARED)));
  for (let round = 0; round < 3; round++)
    up = unit(vector(x, y, z + ECCENTRICITY_SQUARED * primeVertical(up.z) * up.z));
  return up;
}

export function placeOf(position: Vector): Place {
  const up = normalUnder(position);
  return {
    latitude: Math.atan2(up.z, Math.hypot(up.x, up.y)) / DEGREE,
    longitude: Math.atan2(up.y, up.x) / DEGREE,
    altitude: dot(minus(position, over(up, 0)), up),
  };
}

/** The level directions at a normal. */
export function compassAt(up: Vector): { east: Vector; north: Vector } {
  const east = up.x || up.y ? unit(vector(-up.y, up.x, 0)) : vector(0, 1, 0);
  return { east, north: cross(up, east) };
}

/** Clockwise from north. */
export function bearingOf(direction: Vector, up: Vector): number {
  const { east, north } = compassAt(up);
  return Math.atan2(dot(direction, east), dot(direction, north));
}

function angleText(degrees: number, letters: string, digits: number): string {
  const text = Math.abs(degrees).toFixed(digits);
  return Number(text) % 180 ? `${text}° ${letters[Number(degrees < 0)]}` : `${text}°`;
}

export const latitudeText = (latitude: number, digits: number) => angleText(latitude, "NS", digits);

export const longitudeText = (longitude: number, digits: number) =>
  angleText(longitude - 360 * Math.round(longitude / 360), "EW", digits);

export function placeText({ latitude, longitude, altitude }: Place, digits = 3): string {
  const height = Math.abs(altitude) >= 1 ? `, at ${quantityText(altitude, "m", 3)}` : "";
  return `${latitudeText(latitude, digits)} ${longitudeText(longitude, digits)}${height}`;
}
