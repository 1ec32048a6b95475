import type { Variable, World } from "../api";
import { byId, make, showValue } from "../dom";
import { clampHeight, type State, topOf } from "../state";
import { fieldLayer, type Layer, terrainLayer } from "./layer";

/** The controls that choose the map's layer. */
export class Chooser {
  private readonly variable = byId("layer", HTMLSelectElement);
  private readonly component = byId("component", HTMLSelectElement);
  private readonly slice = byId("slice", HTMLInputElement);
  private layer: Layer | null = null;

  constructor(private readonly state: State) {
    this.variable.addEventListener("change", () => (state.layer = this.variable.value));
    this.component.addEventListener("change", () => (state.component = this.component.selectedIndex));
    this.slice.addEventListener("input", () => {
      if (this.slice.value !== "") state.slice = clampHeight(this.slice.valueAsNumber);
    });
  }

  /** The same object for as long as it shows the same. Null for a program with nothing to show. */
  layerOf(world: World): Layer | null {
    const { state } = this;
    const chosen = world.variables.find(({ path }) => path === state.layer);
    const variable = chosen ?? (world.main === null ? world.variables.at(-1) : undefined);
    if (!variable && world.main === null) return null;

    const component = Math.min(state.component, (variable?.components ?? 1) - 1);
    const layer = variable
      ? fieldLayer(world, { path: variable.path, component, z: variable.hasHeight ? state.slice : 0 })
      : terrainLayer(world, topOf(state));
    if (this.layer?.world !== world) this.list(world);
    if (this.layer?.world !== world || this.layer.name !== layer.name) {
      this.layer = layer;
      this.show(variable, component);
    }
    return this.layer;
  }

  private list(world: World): void {
    const options = world.variables.map(({ path, type }) => make("option", { value: path }, `${path} (${type})`));
    this.variable.replaceChildren(
      ...(world.main === null ? [] : [make("option", { value: "" }, "Terrain")]),
      ...options,
    );
  }

  private show(variable: Variable | undefined, component: number): void {
    const axes = ["x", "y", "z"].slice(0, variable?.components ?? 1);
    this.variable.value = variable?.path ?? "";
    this.component.replaceChildren(...axes.map((axis) => make("option", {}, axis)));
    this.component.selectedIndex = component;
    this.component.hidden = axes.length === 1;
    byId("slice-row", HTMLElement).hidden = !variable?.hasHeight;
    showValue(this.slice, String(this.state.slice));
  }
}
