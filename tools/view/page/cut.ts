import { byId, showValue } from "./dom";
import { clampHeight, type State } from "./state";

/** The controls of the plane above which nothing is shown. */
export class Cut {
  private readonly box = byId("cuts", HTMLInputElement);
  private readonly field = byId("cut", HTMLInputElement);
  private readonly slider = byId("cut-slider", HTMLInputElement);

  /** `suggest` gives a height for a new cut. */
  constructor(
    private readonly state: State,
    private readonly suggest: () => number,
  ) {
    this.box.addEventListener("change", () => this.toggle());
    for (const control of [this.field, this.slider]) {
      control.addEventListener("input", () => {
        if (control.value !== "") state.cut = clampHeight(control.valueAsNumber);
      });
    }
  }

  toggle(): void {
    this.state.cut = this.state.cut === null ? clampHeight(this.suggest()) : null;
  }

  show(): void {
    const { cut } = this.state;
    this.box.checked = cut !== null;
    if (cut === null) return;
    showValue(this.field, String(cut));
    this.slider.min = String(Math.min(cut, Number(this.slider.min)));
    this.slider.max = String(Math.max(cut, Number(this.slider.max)));
    this.slider.value = String(cut);
  }
}
