// The keyboard and the pointer, as the views want them.

function isForAControl(event: KeyboardEvent): boolean {
  const { target, code } = event;
  if (target instanceof HTMLSelectElement) return true;
  if (target instanceof HTMLInputElement && target.type !== "range" && target.type !== "checkbox") return true;
  return target !== document.body && (code === "Space" || code.startsWith("Arrow"));
}

/** Keys go by their place on the keyboard, so that WASD is the same shape in every layout. */
export class Keys {
  private readonly held = new Set<string>();

  constructor(onPress: (key: string) => void) {
    window.addEventListener("keydown", (event) => {
      if (isForAControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      this.held.add(event.code);
      if (!event.repeat) onPress(event.key.toLowerCase());
    });
    window.addEventListener("keyup", (event) => this.held.delete(event.code));
    window.addEventListener("blur", () => this.held.clear());
  }

  has(...codes: string[]): boolean {
    return codes.some((code) => this.held.has(code));
  }

  get ahead(): number {
    return Number(this.has("KeyW", "ArrowUp")) - Number(this.has("KeyS", "ArrowDown"));
  }

  get right(): number {
    return Number(this.has("KeyD", "ArrowRight")) - Number(this.has("KeyA", "ArrowLeft"));
  }

  get up(): number {
    return Number(this.has("Space")) - Number(this.has("KeyC"));
  }

  get hurries(): boolean {
    return this.has("ShiftLeft", "ShiftRight");
  }
}

export interface Gestures {
  drag(dx: number, dy: number): void;
  click(): void;
  /** A notch towards the user is about 1. */
  wheel(notches: number): void;
}

/** In pixels. A press that moves further is a drag. */
const CLICK_SLACK = 4;

export class Pointer {
  private hovered: [x: number, y: number] | null = null;
  private travelled: number | null = null;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    gestures: Gestures,
  ) {
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      if (!this.isLocked) canvas.setPointerCapture(event.pointerId);
      this.hovered = [event.clientX, event.clientY];
      this.travelled = 0;
    });
    canvas.addEventListener("pointermove", (event) => {
      const [x, y] = this.hovered ?? [event.clientX, event.clientY];
      this.hovered = [event.clientX, event.clientY];
      if (this.isLocked) {
        gestures.drag(event.movementX, event.movementY);
      } else if (this.travelled !== null) {
        this.travelled += Math.hypot(event.clientX - x, event.clientY - y);
        gestures.drag(event.clientX - x, event.clientY - y);
      }
    });
    canvas.addEventListener("pointerup", () => {
      const isClick = this.travelled !== null && this.travelled <= CLICK_SLACK;
      this.travelled = null;
      if (isClick) gestures.click();
    });
    canvas.addEventListener("pointercancel", () => (this.travelled = null));
    canvas.addEventListener("pointerleave", () => (this.hovered = null));
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      gestures.wheel(event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  get isLocked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** In pixels from the top left, or null if it is elsewhere. */
  get position(): [x: number, y: number] | null {
    return this.isLocked ? [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2] : this.hovered;
  }
}
