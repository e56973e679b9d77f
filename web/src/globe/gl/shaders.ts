// sketch.ts says what the vertices hold, and symbols.ts what looks and inks are.
import { COLOURS, GLYPHS } from "../symbols";

/** In the picture of all sprites, which stand in one row. */
export const CELL = 64;
export const CELLS = 2 ** Math.ceil(Math.log2(GLYPHS.length));

const common = `
  precision highp float;
  uniform vec2 size;
  uniform float density;
  uniform vec3 colours[${COLOURS.length}];
  vec4 placed(vec2 pixel) { return vec4((2.0 * pixel / size - 1.0) * vec2(1, -1), 0, 1); }
  vec4 inked(float ink) { return vec4(colours[int(ink)], fract(ink) / 0.99); }`;

/** The earth darkens a little towards its limb, and fades into plain ground close up. */
export const earth = {
  vertexShader: `${common}
    uniform vec3 target, right, down, back;
    uniform float scale;
    in vec3 position;
    out float facing;
    void main() {
      vec3 offset = (position - target) / scale;
      facing = dot(normalize(position), back);
      gl_Position = placed(size / 2.0 + vec2(dot(offset, right), dot(offset, down)));
    }`,
  fragmentShader: `${common}
    uniform int colour, ground;
    uniform float plain, relief;
    in float facing;
    out vec4 result;
    void main() {
      if (facing < 0.0) discard;
      float limb = (1.0 - facing) * (1.0 - facing);
      vec3 lit = mix(colours[colour], vec3(0.2, 0.36, 0.58), 0.3 * limb * relief);
      result = vec4(mix(lit, colours[ground], plain), 1);
    }`,
};

export const triangles = {
  vertexShader: `${common}
    in vec3 position, more;
    out vec3 line;
    out vec4 colour;
    void main() {
      line = vec3(position.z, more.xy);
      colour = inked(more.z);
      gl_Position = placed(position.xy);
    }`,
  fragmentShader: `${common}
    in vec3 line;
    in vec4 colour;
    out vec4 result;
    void main() {
      float cover = clamp((line.y - abs(line.x)) * density + 0.5, 0.0, 1.0);
      float opacity = colour.a * cover * step(mod(line.z + 0.01, 8.0), 4.5);
      result = vec4(colour.rgb * opacity, opacity);
    }`,
};

/** A sprite's red says where it has its own colour, and its green where it covers anything. */
export const sprites = {
  vertexShader: `${common}
    uniform float growth, strength;
    in vec3 position, more;
    out vec2 nose;
    out vec3 sprite;
    out vec4 colour;
    void main() {
      vec2 way = vec2(position.z, more.x);
      float pixels = floor(more.y / 32.0) + growth;
      nose = dot(way, way) > 1e-12 ? normalize(way) : vec2(0, -1);
      gl_PointSize = pixels * density;
      sprite = vec3(mod(more.y, 32.0), log2(${CELL}.0 / gl_PointSize) - 0.6, step(8.5, pixels));
      colour = inked(more.z) * vec4(1, 1, 1, strength);
      gl_Position = placed(position.xy);
    }`,
  fragmentShader: `${common}
    uniform sampler2D atlas;
    in vec2 nose;
    in vec3 sprite;
    in vec4 colour;
    out vec4 result;
    void main() {
      vec2 offset = gl_PointCoord - 0.5;
      vec2 inside = 0.5 + vec2(dot(offset, vec2(-nose.y, nose.x)), -dot(offset, nose));
      vec2 at = (clamp(inside, 0.01, 0.99) + vec2(floor(sprite.x + 0.5), 0)) / vec2(${CELLS}, 1);
      vec2 cover = textureLod(atlas, at, sprite.y).rg * colour.a;
      float rim = max(cover.g - cover.r, 0.0) * sprite.z;
      result = vec4(colour.rgb * cover.r + colours[0] * rim, cover.r + rim);
    }`,
};
