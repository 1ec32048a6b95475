import { getPins, type Pin, type World } from "../api";
import { byId, make, nameTag, swatch } from "../dom";
import type { Job } from "../loader";
import { powerOfTwoFrom } from "../numbers";
import { keyOf } from "../world/tiles";
import type { Viewport } from "./viewport";

const COLOURS = ["#ff5d5d", "#ffd23f", "#c98bff", "#4fd8ff", "#ff9f43", "#ff8fd0", "#b6f05a"];
/** Pins are asked for by cells of at least this many pixels, and the server says when a cell has too many. */
const CELL_PIXELS = 128;
const WIDEST_CELL = 1024;

/** The structures of one spawn. */
class Kind {
  readonly row: HTMLElement;
  pins: Pin[] = [];
  private readonly box = make("input", { type: "checkbox", checked: true });
  private readonly note = make("span", { className: "note" });
  private cells = new Map<string, Pin[] | null>();

  constructor(
    private readonly world: World,
    private readonly spawn: number,
    readonly colour: string,
    isShown: boolean,
  ) {
    this.box.checked = isShown;
    this.row = make("label", { className: "row" }, this.box, swatch(colour), nameTag(world.spawns[spawn]), this.note);
  }

  get isShown(): boolean {
    return this.box.checked;
  }

  plan(viewport: Viewport): Job[] {
    const side = Math.max(powerOfTwoFrom(viewport.frame.scale * CELL_PIXELS), 16);
    const squares = this.isShown && side <= WIDEST_CELL ? viewport.squares(1, side) : [];
    const keys = new Set(squares.map(keyOf));
    this.cells = new Map([...this.cells].filter(([key]) => keys.has(key)));

    const isCrowded = side > WIDEST_CELL || [...this.cells.values()].includes(null);
    this.note.textContent = this.isShown && isCrowded ? "zoom in" : "";
    this.pins = isCrowded ? [] : [...this.cells.values()].flatMap((pins) => pins ?? []);
    const missing = isCrowded ? [] : squares.filter((square) => !this.cells.has(keyOf(square)));
    return missing.map((square) => ({
      key: `${this.world.id} pins ${this.spawn} ${keyOf(square)}`,
      run: async () => {
        const pins = await getPins(this.world, this.spawn, square.x, square.y, side);
        this.cells.set(keyOf(square), pins);
      },
    }));
  }
}

/** Where structures start. A kind that would crowd the map, as trees do, shows only from close by. */
export class Pins {
  private kinds = new Map<string, Kind>();

  constructor(onToggle: () => void) {
    byId("pins", HTMLElement).addEventListener("change", onToggle);
  }

  get shown(): { pin: Pin; colour: string }[] {
    return [...this.kinds.values()].flatMap(({ pins, colour }) => pins.map((pin) => ({ pin, colour })));
  }

  setWorld(world: World): void {
    const kinds = world.spawns.map((name, spawn): [string, Kind] => {
      const key = `${spawn} ${name}`;
      return [key, new Kind(world, spawn, COLOURS[spawn % COLOURS.length], this.kinds.get(key)?.isShown ?? true)];
    });
    this.kinds = new Map(kinds);
    byId("pins", HTMLElement).replaceChildren(...kinds.map(([, kind]) => kind.row));
  }

  plan(viewport: Viewport): Job[] {
    return [...this.kinds.values()].flatMap((kind) => kind.plan(viewport));
  }
}
