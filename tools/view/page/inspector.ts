// What is at the block that is pointed at, and at the one that was clicked.

import { getPlace, getProbe, type Place, type Probe, type Spot, type World } from "./api";
import { byId, make, messageOf } from "./dom";

function describe(place: Place): string[] {
  const { structure } = place;
  const piece = structure ? `${structure.component} of ${structure.rule}` : "";
  return [place.position.join(" "), place.block ?? "", ...place.biomes, piece];
}

export class Inspector {
  private readonly line = byId("pointed", HTMLElement);
  private readonly panel = byId("probe", HTMLElement);
  private readonly title = byId("probe-title", HTMLElement);
  private readonly filter = byId("probe-filter", HTMLInputElement);
  private readonly rows = byId("readings", HTMLElement);

  private world: World | null = null;
  private asked = "";
  private isAsking = false;
  private probed: Spot | null = null;
  private readings: Probe["readings"] = [];

  constructor(onVisit: (x: number, y: number) => void) {
    byId("probe-close", HTMLElement).addEventListener("click", () => this.close());
    byId("probe-visit", HTMLElement).addEventListener("click", () => {
      if (this.probed) onVisit(this.probed.x, this.probed.y);
    });
    this.filter.addEventListener("input", () => this.showReadings());
  }

  setWorld(world: World): void {
    this.world = world;
    if (this.probed) void this.probe(this.probed);
  }

  /** For each frame. One question is out at a time, so the answers keep up with the pointer. */
  point(spot: Spot | null, remark = ""): void {
    const question = JSON.stringify([this.world?.id, spot, remark]);
    if (this.isAsking || question === this.asked) return;
    this.asked = question;
    if (spot && this.world) void this.ask(this.world, spot, remark);
    else this.line.hidden = true;
  }

  async probe(spot: Spot): Promise<void> {
    const world = this.world;
    if (!world) return;
    this.probed = spot;
    this.panel.hidden = false;
    this.title.textContent = "Computing every variable…";
    const answer = await getProbe(world, spot).catch(messageOf);
    if (this.probed !== spot || this.world !== world) return;
    this.title.textContent = this.title.title = typeof answer === "string" ? answer : answer.position.join(" ");
    this.readings = typeof answer === "string" ? [] : answer.readings;
    this.showReadings();
  }

  close(): void {
    this.probed = null;
    this.panel.hidden = true;
  }

  private async ask(world: World, spot: Spot, remark: string): Promise<void> {
    this.isAsking = true;
    const parts = await getPlace(world, spot).then(describe, () => []);
    this.isAsking = false;
    this.line.hidden = parts.length === 0;
    this.line.textContent = [...parts, remark].filter(Boolean).join("  ·  ");
  }

  private showReadings(): void {
    const wanted = this.filter.value.trim().toLowerCase();
    const rows = this.readings
      .filter(({ name }) => name.toLowerCase().includes(wanted))
      .map(({ name, type, dim, value }) => [name, `${dim} ${type}`, value].map((text) => make("td", {}, text)));
    this.rows.replaceChildren(...rows.map((cells) => make("tr", {}, ...cells)));
  }
}
