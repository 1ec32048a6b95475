// The camera, the sky and the light.

import * as THREE from "three";
import type { Colour, Vector } from "../api";
import type { Pose } from "../state";
import { directionOf } from "./pilot";
import type { Quality } from "./quality";

const HAZE = new THREE.Color(0xc6dcf2);
const ZENITH = new THREE.Color(0x4a86dc);
const TO_SUN = new THREE.Vector3(0.35, -0.62, 0.7).normalize();
const SHADOW_PIXELS = 4096;
/** In blocks. The shadows move with the eye in steps, since each move makes their edges crawl. */
const SHADOW_STEP = 32;
const LIQUID_SIGHT = 70;

function makeSky(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(100, 32, 64).rotateX(Math.PI / 2);
  const { position } = geometry.attributes;
  const colours: number[] = [];
  for (let i = 0; i < position.count; ++i)
    colours.push(
      ...HAZE.clone()
        .lerp(ZENITH, 1 - (1 - Math.max(position.getZ(i) / 100, 0)) ** 3)
        .toArray(),
    );
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  const material = new THREE.MeshBasicMaterial({
    vertexColors: true,
    side: THREE.BackSide,
    fog: false,
    depthWrite: false,
  });
  const sky = new THREE.Mesh(geometry, material);
  sky.renderOrder = -1;
  return sky;
}

function makeOutline(): THREE.LineSegments {
  const box = new THREE.BoxGeometry(1.02, 1.02, 1.02).translate(0.5, 0.5, 0.5);
  return new THREE.LineSegments(new THREE.EdgesGeometry(box), new THREE.LineBasicMaterial({ color: 0xffffff }));
}

export interface Shot {
  pose: Pose;
  focus: Vector;
  quality: Quality;
  /** Changes whenever the terrain does. */
  revision: number;
  pointed: Vector | null;
  /** The colour of the liquid that the eye is in. */
  liquid: Colour | null;
}

export class Stage {
  /** Whether WebGL runs on the CPU. */
  readonly isSlow: boolean;

  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(60, 1, 0.1, 100_000);
  private readonly fog = new THREE.FogExp2(HAZE);
  private readonly sun = new THREE.DirectionalLight(0xfff1d8, 2.3);
  private readonly sky = makeSky();
  private readonly outline = makeOutline();
  private drawn = "";
  private shadowed = "";
  private fence: WebGLSync | null = null;
  private drawnAt = 0;
  private restsUntil = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly gl: WebGL2RenderingContext,
    terrain: THREE.Object3D,
  ) {
    const driver = gl.getExtension("WEBGL_debug_renderer_info");
    this.isSlow = /swiftshader|llvmpipe|software/i.test(
      String(gl.getParameter(driver?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)),
    );
    this.renderer = new THREE.WebGLRenderer({ canvas, context: gl, logarithmicDepthBuffer: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.autoUpdate = false;
    canvas.addEventListener("webglcontextrestored", () => {
      this.drawn = this.shadowed = "";
      this.fence = null;
    });

    const daylight = new THREE.HemisphereLight(0xd4e4ff, 0x8d8574, 1.55);
    daylight.position.set(-0.15, 0.1, 1);
    this.camera.up.set(0, 0, 1);
    this.sun.shadow.mapSize.set(SHADOW_PIXELS, SHADOW_PIXELS);
    this.scene.fog = this.fog;
    this.scene.add(terrain, daylight, this.sun, this.sun.target, this.sky, this.outline);
  }

  /** The direction in which a pixel looks. */
  rayThrough(pose: Pose, [x, y]: [number, number]): Vector {
    this.aim(pose);
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight), this.camera);
    return caster.ray.direction.toArray();
  }

  /**
   * Draws only if something differs from the last frame. Without a graphics card, it waits for each frame and then
   * rests for as long again, since the tiles need the same cores. Gives whether the canvas is up to date.
   */
  show(shot: Shot): boolean {
    if (this.isDrawing()) return false;
    const { clientWidth, clientHeight } = this.canvas;
    const description = JSON.stringify([shot, clientWidth, clientHeight, devicePixelRatio]);
    if (description === this.drawn) return true;
    if (performance.now() < this.restsUntil) return false;
    this.drawn = description;
    this.drawnAt = performance.now();
    this.draw(shot);
    if (this.isSlow) this.fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    return false;
  }

  private isDrawing(): boolean {
    const { gl, fence } = this;
    if (!fence) return false;
    if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return true;
    gl.deleteSync(fence);
    this.fence = null;
    this.restsUntil = 2 * performance.now() - this.drawnAt;
    return false;
  }

  private aim(pose: Pose): void {
    this.camera.aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    this.camera.updateProjectionMatrix();
    this.camera.position.set(...pose.eye);
    this.camera.lookAt(new THREE.Vector3(...directionOf(pose)).add(this.camera.position));
    this.camera.updateMatrixWorld();
  }

  private draw({ pose, focus, quality, revision, pointed, liquid }: Shot): void {
    const ratio = Math.min(devicePixelRatio, quality.pixelRatio);
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.round(side * ratio));
    if (this.canvas.width !== width || this.canvas.height !== height) this.renderer.setSize(width, height, false);
    this.aim(pose);

    this.fog.color.copy(HAZE);
    if (liquid) this.fog.color.setRGB(liquid[0] / 400, liquid[1] / 400, liquid[2] / 400, THREE.SRGBColorSpace);
    this.fog.density = 2.1 / (liquid ? LIQUID_SIGHT : quality.horizon);
    this.renderer.setClearColor(this.fog.color);
    this.sky.visible = !liquid;
    this.sky.position.set(...pose.eye);
    this.outline.visible = pointed !== null;
    if (pointed) this.outline.position.set(...pointed);

    this.castShadows(focus, quality.shadowReach, revision);
    this.renderer.render(this.scene, this.camera);
  }

  private castShadows(focus: Vector, reach: number, revision: number): void {
    const centre = new THREE.Vector3(...focus).divideScalar(SHADOW_STEP).round().multiplyScalar(SHADOW_STEP);
    const description = JSON.stringify([centre, reach, revision]);
    if (description === this.shadowed) return;
    this.shadowed = description;

    const { shadow, target, position } = this.sun;
    this.sun.castShadow = reach > 0;
    target.position.copy(centre);
    position.copy(centre).addScaledVector(TO_SUN, 600);
    Object.assign(shadow.camera, { left: -reach, right: reach, bottom: -reach, top: reach, near: 1, far: 1400 });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (3 * reach) / SHADOW_PIXELS;
    this.renderer.shadowMap.needsUpdate = true;
  }
}
