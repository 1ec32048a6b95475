// The box that finds what `woglac locate` does, or goes to a position.

import { locate, type Pin, type World } from "./api";
import { byId, make, messageOf, nameTag } from "./dom";
import { clamp, FARTHEST, numbersIn } from "./numbers";

export interface Traveller {
  /** Where a search starts. */
  here(): [x: number, y: number];
  /** Without a height, to the ground. */
  goTo(x: number, y: number, z?: number): void;
  showHits(hits: Pin[]): void;
}

export class Search {
  private readonly path = byId("search-path", HTMLInputElement);
  private readonly note = byId("search-note", HTMLElement);
  private readonly list = byId("hits", HTMLElement);
  private world: World | null = null;
  private isSearching = false;

  constructor(private readonly traveller: Traveller) {
    byId("search", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.path.blur();
      const text = this.path.value.trim();
      const numbers = numbersIn(text).map((number) => Math.floor(clamp(number, -FARTHEST, FARTHEST)));
      if (numbers.length === 2 || numbers.length === 3) traveller.goTo(numbers[0], numbers[1], numbers.at(2));
      else if (this.world && !this.isSearching) void this.find(this.world, text);
    });
  }

  setWorld(world: World): void {
    this.world = world;
    byId("landmarks", HTMLElement).replaceChildren(...world.landmarks.map((value) => make("option", { value })));
    this.clear("");
  }

  private clear(note: string): void {
    this.note.textContent = note;
    this.list.replaceChildren();
    this.traveller.showHits([]);
  }

  private async find(world: World, path: string): Promise<void> {
    const [x, y] = this.traveller.here().map(Math.floor);
    this.clear(`Searching for ${path}…`);
    this.isSearching = true;
    const finds = await locate(world, path, x, y).catch(messageOf);
    this.isSearching = false;
    if (this.world !== world) return;
    if (typeof finds === "string") return this.clear(finds);

    this.clear(finds.hits.length > 0 ? "" : `There is none within ${finds.searched} blocks.`);
    for (const { name, position, distance } of finds.hits) {
      const away = make("span", { className: "note" }, `${Math.round(distance)} away`);
      const button = make("button", { className: "row", title: position.join(" ") }, nameTag(name), away);
      button.addEventListener("click", () => {
        button.blur();
        this.traveller.goTo(...position);
      });
      this.list.append(button);
    }
    this.traveller.showHits(finds.hits);
  }
}
