// Joins the parts of the page, and runs its frames.

import type { World } from "./api";
import { Cut } from "./cut";
import { byId, segments } from "./dom";
import { Keys } from "./input";
import { Inspector } from "./inspector";
import { Link } from "./link";
import { MapView } from "./map/map_view";
import { Search } from "./search";
import { Settings } from "./settings";
import { fragmentOf, stateIn, type Tab } from "./state";
import { showStatus } from "./status";
import { WorldView } from "./world/world_view";

/** Browsers limit how often the URL may change. */
const URL_INTERVAL_MS = 350;
/** Time stands still in a frame that takes longer than this. */
const LONGEST_FRAME_SECONDS = 0.5;

const state = stateIn(location.hash);
const keys = new Keys(onKey);
const inspector = new Inspector(visit);
const worldView = new WorldView(state, keys, inspector);
const mapView = new MapView(state, keys, inspector, visit);
const settings = new Settings(state);
const cut = new Cut(state, () => worldView.groundHeight() - 12);
const link = new Link(state, onWorld);
const showTab = segments("tabs", switchTo);
const search = new Search({
  here: () =>
    state.tab === "world" && state.pose ? [state.pose.eye[0], state.pose.eye[1]] : [state.frame.x, state.frame.y],
  goTo: (x, y, z) => (state.tab === "world" ? worldView.visit(x, y, z) : mapView.centreOn(x, y)),
  showHits: (hits) => mapView.showHits(hits),
});

function onWorld(world: World): void {
  document.title = `${world.title} – Woglac`;
  byId("title", HTMLElement).textContent = world.title;
  for (const part of [worldView, mapView, inspector, search]) part.setWorld(world);
  settings.show(world);
}

function switchTo(tab: Tab): void {
  if (tab === "map" && state.tab === "world" && state.pose) mapView.centreOn(state.pose.eye[0], state.pose.eye[1]);
  if (tab === "map") document.exitPointerLock();
  state.tab = tab;
}

function visit(x: number, y: number, z?: number): void {
  inspector.close();
  state.tab = "world";
  worldView.visit(x, y, z);
}

function onKey(key: string): void {
  if (key === "m") switchTo(state.tab === "map" ? "world" : "map");
  else if (key === "x") cut.toggle();
  else if (key === "h") document.body.classList.toggle("bare");
  else if (key === "escape") inspector.close();
  else if (key === "l" && state.tab === "world") worldView.togglePointerLock();
}

let lastFrameAt = performance.now();
function runFrame(now: number): void {
  requestAnimationFrame(runFrame);
  const seconds = Math.min(Math.max(now - lastFrameAt, 0) / 1000, LONGEST_FRAME_SECONDS);
  lastFrameAt = now;
  if (document.body.dataset.tab !== state.tab) document.body.dataset.tab = state.tab;
  showTab(state.tab);
  cut.show();
  showStatus(link, (state.tab === "world" ? worldView : mapView).runFrame(seconds));
}

let writtenFragment = location.hash;
function syncUrl(): void {
  if (location.hash !== writtenFragment) Object.assign(state, stateIn(location.hash));
  const fragment = fragmentOf(state);
  if (location.hash !== fragment) history.replaceState(null, "", fragment);
  writtenFragment = location.hash;
}

window.addEventListener("hashchange", syncUrl);
setInterval(syncUrl, URL_INTERVAL_MS);
requestAnimationFrame(runFrame);
void link.run();
