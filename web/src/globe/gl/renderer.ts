// Draws the earth and a sketch with three.js. With the coastlines it is a script of its own, which
// only a page with a globe carries; it offers itself as `window.OrreryRenderer`.
import {
  BufferGeometry,
  CanvasTexture,
  Color,
  CustomBlending,
  DoubleSide,
  DynamicDrawUsage,
  Camera as Eye,
  Float32BufferAttribute,
  GLSL3,
  Group,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  LinearSRGBColorSpace,
  LineSegments,
  Mesh,
  type Object3D,
  OneFactor,
  Points,
  RawShaderMaterial,
  Scene,
  SphereGeometry,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { clamp } from "../../numbers";
import type { Camera } from "../camera";
import { DEGREE, dot, FLATTENING, normalAt, RADIUS, type Vector } from "../earth";
import { type Sketch, STRIDE, type Vertices } from "../sketch";
import { COLOURS, GLYPHS } from "../symbols";
import { FACES, tilesOf } from "./land";
import * as shaders from "./shaders";

declare global {
  interface Window {
    OrreryRenderer?: typeof Renderer;
  }
}

/** In metres to the pixel: from here on, the fine coastlines are drawn. */
const FINE_SCALE = 7000;

/** Coastlines are good to a kilometre or two, so they fade out between these scales. */
const [FADING_SCALE, PLAIN_SCALE] = [30, 12];

/** From the middle of a cube's face to a corner. */
const FACE_RADIUS = 55 * DEGREE;

interface Shape {
  mesh: Object3D;
  middle: Vector;
  radius: number;
}

function atlas(): CanvasTexture<OffscreenCanvas> {
  const { CELL, CELLS } = shaders;
  const canvas = new OffscreenCanvas(CELL * CELLS, CELL);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillRect(0, 0, canvas.width, CELL);
  Object.assign(context, { lineJoin: "round", lineCap: "round" });
  GLYPHS.forEach(({ fill, stroke, width = 0, backed }, index) => {
    const [area, line] = [new Path2D(fill), new Path2D(stroke)];
    const paint = (colour: string, rim: number) => {
      Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: rim });
      context.fill(area);
      if (rim) context.stroke(area);
      context.lineWidth = width + (backed ? 0 : rim);
      context.stroke(line);
    };
    context.setTransform(CELL / 34, 0, 0, CELL / 34, CELL * (index + 0.5), CELL / 2);
    context.fillStyle = "#00d800";
    if (backed) context.fill(line);
    paint("#0f0", fill ? 3.5 : 1.5);
    paint("#ff0", 0);
  });
  return Object.assign(new CanvasTexture(canvas), { flipY: false });
}

export class Renderer {
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #eye = new Eye();
  readonly #earth = new Group();
  readonly #faces = new Map<string, Shape[]>();
  /** Land, lakes and coasts. */
  readonly #layers = [new Group(), new Group(), new Group()];
  readonly #uniforms = {
    size: { value: new Vector2() },
    density: { value: 1 },
    colours: { value: new Float32Array(3 * COLOURS.length) },
    atlas: { value: atlas() },
    target: { value: new Vector3() },
    right: { value: new Vector3() },
    down: { value: new Vector3() },
    back: { value: new Vector3() },
    scale: { value: 1 },
    plain: { value: 0 },
    relief: { value: 1 },
    ground: { value: COLOURS.indexOf("wash") },
  };
  readonly #crowdStyle = { growth: { value: 0 }, strength: { value: 1 } };
  readonly #sea = this.#earthly("sea");
  readonly #land = this.#earthly("land");
  readonly #coast = this.#earthly("coast");
  readonly #triangles = new Mesh(undefined, this.#material(shaders.triangles, {}));
  readonly #crowd = new Points(
    new BufferGeometry(),
    this.#material(shaders.sprites, this.#crowdStyle),
  );
  readonly #symbols = new Points(
    new BufferGeometry(),
    this.#material(shaders.sprites, { growth: { value: 0 }, strength: { value: 1 } }),
  );

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.outputColorSpace = LinearSRGBColorSpace;
    this.#renderer.sortObjects = false;
    const sphere = new SphereGeometry(RADIUS, 96, 48).scale(1, 1 - FLATTENING, 1);
    this.#add(this.#earth, new Mesh(sphere.rotateX(Math.PI / 2), this.#sea), ...this.#layers);
    this.#add(this.#scene, this.#earth, this.#triangles, this.#crowd, this.#symbols);
  }

  #add(parent: Object3D, ...children: Object3D[]): void {
    for (const child of children) parent.add(Object.assign(child, { frustumCulled: false }));
  }

  /** Everything is drawn in the order in which it was added, over what is there. */
  #material(shader: object, uniforms: object): RawShaderMaterial {
    return new RawShaderMaterial({
      ...shader,
      ...(shader !== shaders.earth && { blending: CustomBlending, blendSrc: OneFactor }),
      uniforms: { ...this.#uniforms, ...uniforms },
      glslVersion: GLSL3,
      side: DoubleSide,
      depthTest: false,
    });
  }

  #earthly(colour: string): RawShaderMaterial {
    return this.#material(shaders.earth, { colour: { value: COLOURS.indexOf(colour) } });
  }

  /** A face is made when it first comes into sight. */
  #shapesOn(face: [number, number], detailed: boolean): Shape[] {
    const key = `${face} ${detailed}`;
    const known = this.#faces.get(key);
    if (known) return known;
    const geometry = (numbers: number[]) =>
      new BufferGeometry().setAttribute("position", new Float32BufferAttribute(numbers, 3));
    const shapes = tilesOf(face, detailed).flatMap(({ middle, radius, land, lakes, coasts }) =>
      [
        land.length > 0 && { mesh: new Mesh(geometry(land), this.#land), layer: 0 },
        lakes.length > 0 && { mesh: new Mesh(geometry(lakes), this.#sea), layer: 1 },
        coasts.length > 0 && { mesh: new LineSegments(geometry(coasts), this.#coast), layer: 2 },
      ].flatMap((shape) => (shape ? { ...shape, middle, radius } : [])),
    );
    for (const { mesh, layer } of shapes) this.#add(this.#layers[layer] as Group, mesh);
    this.#faces.set(key, shapes);
    return shapes;
  }

  #showEarth({ scale, reach, pose }: Camera): void {
    const plain = clamp((FADING_SCALE - scale) / (FADING_SCALE - PLAIN_SCALE), 0, 1);
    const sight = Math.asin(Math.min(1, reach / RADIUS));
    const inSight = (middle: Vector, radius: number) =>
      dot(middle, pose.up) > Math.cos(Math.min(radius + sight, Math.PI));
    this.#uniforms.plain.value = plain;
    this.#uniforms.relief.value = clamp((2 * reach) / RADIUS - 0.5, 0, 1);
    this.#earth.visible = plain < 1;
    for (const { children } of this.#layers) for (const mesh of children) mesh.visible = false;
    for (const face of plain < 1 ? FACES : []) {
      if (!inSight(normalAt(face[1] * DEGREE, face[0] * DEGREE), FACE_RADIUS)) continue;
      for (const { mesh, middle, radius } of this.#shapesOn(face, scale < FINE_SCALE))
        mesh.visible = inSight(middle, radius);
    }
  }

  #upload(shape: Mesh | Points, { numbers, count }: Vertices): void {
    const old = shape.geometry.getAttribute("position") as InterleavedBufferAttribute | undefined;
    let buffer = old?.data;
    if (buffer?.array !== numbers) {
      shape.geometry.dispose();
      buffer = new InterleavedBuffer(numbers, STRIDE).setUsage(DynamicDrawUsage);
      shape.geometry = new BufferGeometry()
        .setAttribute("position", new InterleavedBufferAttribute(buffer, 3, 0))
        .setAttribute("more", new InterleavedBufferAttribute(buffer, 3, 3));
    }
    shape.visible = count > 0;
    shape.geometry.setDrawRange(0, count);
    buffer.clearUpdateRanges();
    buffer.addUpdateRange(0, count * STRIDE);
    buffer.needsUpdate = true;
  }

  /** `colours` are the values of COLOURS. */
  setColours(colours: string[]): void {
    colours.forEach((text, index) => {
      const colour = new Color().setStyle(text.trim(), LinearSRGBColorSpace);
      colour.toArray(this.#uniforms.colours.value, 3 * index);
    });
  }

  draw(camera: Camera, sketch: Sketch): void {
    const uniforms = this.#uniforms;
    const { width, height } = camera;
    const size = uniforms.size.value;
    if (size.x !== width || size.y !== height || uniforms.density.value !== devicePixelRatio)
      this.#renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    size.set(width, height);
    uniforms.density.value = devicePixelRatio;
    uniforms.scale.value = camera.scale;
    for (const name of ["target", "right", "down", "back"] as const)
      uniforms[name].value.copy(camera[name]);
    // The denser a crowd is, the smaller and fainter are its members.
    const room = Math.sqrt((width * height) / (sketch.crowd.count + 1));
    this.#crowdStyle.growth.value = Math.round(clamp(0.5 * room + 1, 3, 13));
    this.#crowdStyle.strength.value = clamp(room / 9, 0.35, 1);
    this.#showEarth(camera);
    this.#upload(this.#triangles, sketch.triangles);
    this.#upload(this.#crowd, sketch.crowd);
    this.#upload(this.#symbols, sketch.symbols);
    const ground = new Color().fromArray(uniforms.colours.value, 3 * uniforms.ground.value);
    this.#renderer.setClearColor(ground, 1);
    this.#renderer.render(this.#scene, this.#eye);
  }
}

window.OrreryRenderer = Renderer;
