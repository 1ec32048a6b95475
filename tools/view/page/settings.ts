// The controls for the seed and the inputs.

import type { Input, World } from "./api";
import { byId, make, nameTag, showValue } from "./dom";
import type { State } from "./state";

/** As one word of a POSIX shell. */
function quoted(word: string): string {
  return /^[\w.,=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function textOf(input: Input): string {
  return input.value === null ? "" : String(input.value);
}

/** A program states no range, so the slider reaches well past the value that it was made for. */
function sliderFor(value: number): HTMLInputElement {
  const size = 10 ** Math.floor(Math.log10(Math.abs(value) || 0.5));
  const reach = Math.ceil((2 * Math.abs(value)) / size || 10) * size;
  const step = Number.isInteger(value) && size >= 10 ? 1 : size / 100;
  const [min, max] = [value > 0 ? 0 : -reach, value < 0 ? 0 : reach];
  return make("input", { type: "range", min: String(min), max: String(max), step: step.toPrecision(1) });
}

interface Control {
  element: HTMLElement;
  show(input: Input): void;
}

function controlFor(input: Input, set: (text: string) => void): Control {
  const field = make("input", { name: input.path, placeholder: "varies", autocomplete: "off", spellcheck: false });
  const element = make("div", {}, make("label", { className: "row" }, nameTag(input.path), field));
  if (input.type === "Bool") {
    field.type = "checkbox";
    field.addEventListener("change", () => set(String(field.checked)));
    return { element, show: (now) => (field.checked = now.value === true) };
  }
  field.addEventListener("change", () => set(field.value.trim()));
  if (typeof input.value !== "number") return { element, show: (now) => showValue(field, textOf(now)) };

  const slider = sliderFor(input.value);
  slider.ariaLabel = input.path;
  slider.addEventListener("input", () => set((field.value = slider.value)));
  element.append(slider);
  const show = (now: Input): void => {
    if (slider.matches(":active")) return;
    showValue(field, textOf(now));
    slider.value = textOf(now);
  };
  return { element, show };
}

export class Settings {
  private readonly seed = byId("seed", HTMLInputElement);
  private readonly flags = byId("flags", HTMLElement);
  private readonly copy = byId("copy", HTMLButtonElement);
  /** By type and path, so that a control lasts through an edit. */
  private controls = new Map<string, Control>();
  private world: World | null = null;

  constructor(private readonly state: State) {
    this.seed.addEventListener("change", () => (state.seed = this.seed.value.trim() || null));
    byId("dice", HTMLElement).addEventListener("click", () => (state.seed = String(Math.floor(Math.random() * 1e6))));
    byId("reset", HTMLElement).addEventListener("click", () => {
      state.seed = null;
      state.inputs.clear();
      if (this.world) this.show(this.world);
    });
    this.copy.addEventListener("click", () => {
      navigator.clipboard.writeText(this.flags.textContent).then(
        () => (this.copy.textContent = "Copied"),
        () => (this.copy.textContent = "Select and copy the text"),
      );
    });
  }

  show(world: World): void {
    this.world = world;
    showValue(this.seed, world.seed);
    const settings = Object.entries(world.settings).map(([path, value]) => `--set ${quoted(`${path}=${value}`)}`);
    this.flags.textContent = [`--seed ${world.seed}`, ...settings].join(" ");
    this.copy.textContent = "Copy flags";

    const controls = new Map<string, Control>();
    for (const input of world.inputs) {
      const key = `${input.type} ${input.path}`;
      const control = this.controls.get(key) ?? controlFor(input, (text) => this.set(input.path, text));
      control.show(input);
      controls.set(key, control);
    }
    if ([...controls.keys()].join() !== [...this.controls.keys()].join())
      byId("inputs", HTMLElement).replaceChildren(...[...controls.values()].map((control) => control.element));
    this.controls = controls;
  }

  /** An empty text goes back to the program's value. */
  private set(path: string, text: string): void {
    if (text) this.state.inputs.set(path, text);
    else this.state.inputs.delete(path);
  }
}
