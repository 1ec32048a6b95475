import type { Pin, Spot, World } from "../api";
import { byId } from "../dom";
import { type Keys, Pointer } from "../input";
import type { Inspector } from "../inspector";
import { Loader } from "../loader";
import { clamp, FARTHEST } from "../numbers";
import { COARSEST_SCALE, FINEST_SCALE, type State, topOf } from "../state";
import type { Progress } from "../status";
import { Chooser } from "./chooser";
import type { Layer } from "./layer";
import { showLegend } from "./legend";
import { drawEye, drawPin, drawScaleBar, pixelOf } from "./marks";
import { Mosaic } from "./mosaic";
import { Pins } from "./pins";
import { Viewport } from "./viewport";

const PAN_PIXELS_A_SECOND = 700;
const PIN_REACH_PIXELS = 9;
/** With more pins than this, only the one under the pointer is named. */
const MOST_NAMES = 24;

/** The tab that shows the world from above. */
export class MapView {
  private readonly canvas = byId("map", HTMLCanvasElement);
  private readonly mosaic = new Mosaic();
  private readonly pins = new Pins(() => this.load());
  private readonly loader = new Loader(() => this.load());
  private readonly chooser: Chooser;
  private readonly pointer: Pointer;

  private world: World | null = null;
  private layer: Layer | null = null;
  private hits: Pin[] = [];
  private waiting = 0;
  private planned = "";
  private drawn = "";

  constructor(
    private readonly state: State,
    private readonly keys: Keys,
    private readonly inspector: Inspector,
    onVisit: (x: number, y: number, z?: number) => void,
  ) {
    this.chooser = new Chooser(state);
    this.pointer = new Pointer(this.canvas, {
      drag: (dx, dy) => this.pan(-dx, dy),
      wheel: (notches) => this.zoom(1.3 ** notches),
      click: () => {
        const spot = this.pointedSpot();
        if (spot) void inspector.probe(spot);
      },
    });
    this.canvas.addEventListener("dblclick", () => {
      const [pin, spot] = [this.pointedPin(), this.pointedSpot()];
      if (pin) onVisit(...pin.position);
      else if (spot) onVisit(spot.x, spot.y);
    });
  }

  setWorld(world: World): void {
    this.world = world;
    this.pins.setWorld(world);
  }

  centreOn(x: number, y: number): void {
    this.state.frame.x = clamp(x, -FARTHEST, FARTHEST);
    this.state.frame.y = clamp(y, -FARTHEST, FARTHEST);
  }

  showHits(hits: Pin[]): void {
    this.hits = hits;
    this.drawn = "";
  }

  runFrame(seconds: number): Progress {
    const { keys } = this;
    this.pan(keys.right * seconds * PAN_PIXELS_A_SECOND, keys.ahead * seconds * PAN_PIXELS_A_SECOND);
    if (keys.up !== 0) this.zoom(8 ** (keys.up * seconds));

    this.layer = this.world && this.chooser.layerOf(this.world);
    const view = JSON.stringify([this.viewport, this.layer?.world.id, this.layer?.name]);
    if (view !== this.planned) this.load();
    this.planned = view;

    const pin = this.pointedPin();
    const picture = JSON.stringify([view, pin, devicePixelRatio]);
    if (picture !== this.drawn) this.draw(pin);
    this.drawn = picture;

    const spot = this.pointedSpot();
    const value = spot && this.layer?.path && this.mosaic.valueAt(spot.x, spot.y);
    this.inspector.point(spot, value ? `${this.layer?.path} = ${value}` : "");
    return { waiting: this.waiting, failure: this.loader.failure };
  }

  private get viewport(): Viewport {
    return new Viewport(this.state.frame, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  private pan(right: number, up: number): void {
    const { x, y, scale } = this.state.frame;
    this.centreOn(x + right * scale, y + up * scale);
  }

  /** What is under the pointer stays there. */
  private zoom(factor: number): void {
    const { viewport } = this;
    const [left, top] = this.pointer.position ?? [viewport.width / 2, viewport.height / 2];
    const [right, up] = [left - viewport.width / 2, viewport.height / 2 - top];
    this.pan(right, up);
    viewport.frame.scale = clamp(viewport.frame.scale * factor, FINEST_SCALE, COARSEST_SCALE);
    this.pan(-right, -up);
  }

  private load(): void {
    const { layer, viewport } = this;
    this.drawn = "";
    if (!layer || this.state.tab !== "map") {
      this.planned = "";
      return;
    }
    this.waiting = this.loader.run(
      [...this.mosaic.plan(layer, viewport), ...this.pins.plan(viewport)],
      layer.world.threads,
    );
  }

  private draw(pointed: Pin | undefined): void {
    const { canvas, viewport, mosaic } = this;
    const context = canvas.getContext("2d");
    if (!context || !this.world) return;
    canvas.width = viewport.width * devicePixelRatio;
    canvas.height = viewport.height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    mosaic.draw(context, viewport);
    showLegend(mosaic.samples, this.world.heat, mosaic.range);

    const { shown } = this.pins;
    for (const { pin, colour } of shown)
      drawPin(context, viewport, pin, colour, shown.length <= MOST_NAMES || pin === pointed);
    for (const hit of this.hits) drawPin(context, viewport, hit, "#fff", hit === pointed || hit === this.hits[0]);
    if (this.state.pose) drawEye(context, viewport, this.state.pose);
    drawScaleBar(context, viewport);
  }

  private pointedPin(): Pin | undefined {
    const { viewport } = this;
    const pixel = this.pointer.position;
    if (!pixel) return undefined;
    return [...this.hits, ...this.pins.shown.map(({ pin }) => pin)].find((pin) => {
      const [left, top] = pixelOf(viewport, pin);
      return Math.hypot(left - pixel[0], top - pixel[1]) <= PIN_REACH_PIXELS;
    });
  }

  /** A 3D variable is read where it is sliced, and all else at the surface. */
  private pointedSpot(): Spot | null {
    const pixel = this.pointer.position;
    if (!pixel) return null;
    const [x, y] = this.viewport.toWorld(...pixel).map(Math.floor);
    const isSliced = this.world?.variables.some(({ path, hasHeight }) => path === this.layer?.path && hasHeight);
    return isSliced ? { x, y, z: this.state.slice } : { x, y, top: topOf(this.state) };
  }
}
