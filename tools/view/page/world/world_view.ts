import { Interruption, type Spot, type Vector, type World } from "../api";
import { byId, messageOf, segments } from "../dom";
import { type Keys, Pointer } from "../input";
import type { Inspector } from "../inspector";
import { type Detail, type Mode, type Pose, type State, topOf } from "../state";
import type { Progress } from "../status";
import { arriveAt, findLand } from "./arrival";
import { EYE_HEIGHT } from "./body";
import { directionOf, Pilot, pivotOf } from "./pilot";
import { QUALITIES } from "./quality";
import { castRay } from "./ray";
import { Stage } from "./stage";
import { Terrain } from "./terrain";

const NO_WEBGL = "This browser has no WebGL 2, so it cannot draw the world. The map works without it.";
const NO_BLOCKS = "The program exports no Block, so there is nothing to stand on. The map shows its variables.";
const RAY_REACH = 3000;

/** The tab in which one flies, walks or orbits. */
export class WorldView {
  private readonly canvas = byId("world", HTMLCanvasElement);
  private readonly notice = byId("notice", HTMLElement);
  private readonly crosshair = byId("crosshair", HTMLElement);
  private readonly showMode = segments<Mode>("modes", (mode) => this.switchTo(mode));
  private readonly showDetail = segments<Detail>("details", (detail) => (this.state.detail = detail));

  private readonly terrain = new Terrain();
  private readonly stage: Stage | null;
  private readonly pilot: Pilot;
  private readonly pointer: Pointer;
  private world: World | null = null;
  private journeys = 0;
  private failure = "";

  constructor(
    private readonly state: State,
    keys: Keys,
    private readonly inspector: Inspector,
  ) {
    const gl = this.canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    this.stage = gl && new Stage(this.canvas, gl, this.terrain.object);
    this.pilot = new Pilot(keys, this.terrain);
    this.pointer = new Pointer(this.canvas, {
      drag: (dx, dy) => state.pose && this.pilot.turn(state.pose, state.mode, dx, dy),
      wheel: (notches) => state.pose && this.pilot.roll(state.pose, state.mode, notches),
      click: () => {
        const spot = this.pointedSpot();
        if (spot) void inspector.probe(spot);
        else inspector.close();
      },
    });
    this.showNotice(this.stage ? "" : NO_WEBGL);
  }

  setWorld(world: World): void {
    this.world = world;
    this.failure = "";
    if (this.stage) this.showNotice(world.main === null ? NO_BLOCKS : "");
  }

  /** Without a height, it goes to the ground. */
  visit(x: number, y: number, z?: number): void {
    void this.travel(() => Promise.resolve([x, y]), z);
  }

  /** That of the ground that is looked at, as far as it is known. */
  groundHeight(): number {
    const { pose } = this.state;
    if (!pose) return 0;
    const hit = castRay(this.terrain, pose.eye, directionOf(pose), 200);
    return hit?.block[2] ?? this.terrain.groundAt(pose.eye[0], pose.eye[1]) ?? pivotOf(pose)[2];
  }

  togglePointerLock(): void {
    if (this.pointer.isLocked) document.exitPointerLock();
    // Dragging still works if the browser refuses.
    else Promise.resolve(this.canvas.requestPointerLock()).catch(() => undefined);
  }

  runFrame(seconds: number): Progress {
    const { state, stage, terrain, world } = this;
    const detail = state.detail ?? (stage?.isSlow ? "low" : "medium");
    this.showMode(state.mode);
    this.showDetail(detail);
    this.crosshair.hidden = !this.pointer.isLocked;
    if (!stage || !world?.main || this.failure) return { waiting: 0, failure: this.failure };
    if (!state.pose && this.journeys === 0) void this.travel(() => findLand(world));
    if (!state.pose || this.journeys > 0) return { waiting: 1, failure: "" };

    const { pose } = state;
    this.pilot.move(pose, state.mode, seconds);
    const focus = state.mode === "orbit" ? pivotOf(pose) : pose.eye;
    const quality = QUALITIES[detail];
    const progress = terrain.update(world, topOf(state), quality, focus);

    const spot = this.pointedSpot();
    this.inspector.point(spot);
    const pointed: Vector | null = spot && "z" in spot ? [spot.x, spot.y, spot.z] : null;
    const around = terrain.materialAt(...pose.eye);
    const liquid = around?.form === "liquid" ? around.colour : null;
    const isDrawn = stage.show({ pose, focus, quality, revision: terrain.revision, pointed, liquid });
    return { ...progress, waiting: progress.waiting || Number(!isDrawn && stage.isSlow) };
  }

  private showNotice(text: string): void {
    this.notice.textContent = text;
    this.notice.hidden = text === "";
  }

  private async travel(findPlace: () => Promise<[x: number, y: number]>, z?: number): Promise<void> {
    const { state, world } = this;
    if (!world?.main) return;
    ++this.journeys;
    try {
      const { pose, cut } = await arriveAt(world, ...(await findPlace()), z);
      // A cut from the URL stays for the first view.
      state.cut = state.pose ? cut : (state.cut ?? cut);
      state.pose = pose;
    } catch (error) {
      if (!(error instanceof Interruption)) this.failure = messageOf(error);
    }
    --this.journeys;
  }

  private switchTo(mode: Mode): void {
    const { pose } = this.state;
    this.state.mode = mode;
    if (pose && mode === "orbit")
      pose.distance = castRay(this.terrain, pose.eye, directionOf(pose), 600)?.distance ?? 80;
    if (pose && mode === "walk") this.land(pose);
  }

  /** Spares a long fall. */
  private land(pose: Pose): void {
    const hit = castRay(this.terrain, pose.eye, [0, 0, -1], RAY_REACH);
    if (hit) pose.eye[2] = Math.min(pose.eye[2], hit.block[2] + 1 + EYE_HEIGHT);
    pose.pitch = 0;
  }

  /** A pillar has its height from one of its columns, so the server is left to find that of the others. */
  private pointedSpot(): Spot | null {
    const { pose } = this.state;
    const pixel = this.pointer.position;
    if (!this.stage || !pose || !pixel) return null;
    const hit = castRay(this.terrain, pose.eye, this.stage.rayThrough(pose, pixel), RAY_REACH);
    if (!hit) return null;
    const [x, y, z] = hit.block;
    return this.terrain.hasBlocksAt(x, y) ? { x, y, z } : { x, y, top: topOf(this.state) };
  }
}
