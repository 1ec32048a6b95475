// What is drawn over the map.

import type { Pin } from "../api";
import type { Pose } from "../state";
import type { Viewport } from "./viewport";

const INK = "#11141b";

function outline(context: CanvasRenderingContext2D, colour: string): void {
  Object.assign(context, { fillStyle: colour, strokeStyle: INK, lineWidth: 3, lineJoin: "round" });
}

function fillPath(context: CanvasRenderingContext2D, colour: string): void {
  outline(context, colour);
  context.stroke();
  context.fill();
}

function write(context: CanvasRenderingContext2D, text: string, left: number, top: number): void {
  outline(context, "#fff");
  context.font = "12px system-ui, sans-serif";
  context.strokeText(text, left, top);
  context.fillText(text, left, top);
}

export function pixelOf(viewport: Viewport, pin: Pin): [number, number] {
  return viewport.toPixel(pin.position[0] + 0.5, pin.position[1] + 0.5);
}

export function drawPin(
  context: CanvasRenderingContext2D,
  viewport: Viewport,
  pin: Pin,
  colour: string,
  isNamed: boolean,
): void {
  const [left, top] = pixelOf(viewport, pin);
  context.beginPath();
  context.arc(left, top, 5, 0, 2 * Math.PI);
  fillPath(context, colour);
  if (isNamed) write(context, pin.name, left + 10, top + 4);
}

/** An arrowhead where the world's camera is. */
export function drawEye(context: CanvasRenderingContext2D, viewport: Viewport, pose: Pose): void {
  context.save();
  context.translate(...viewport.toPixel(pose.eye[0], pose.eye[1]));
  context.rotate((-pose.yaw * Math.PI) / 180);
  context.beginPath();
  for (const [x, y] of [
    [10, 0],
    [-6, 7],
    [-2, 0],
    [-6, -7],
  ])
    context.lineTo(x, y);
  context.closePath();
  fillPath(context, "#fff");
  context.restore();
}

export function drawScaleBar(context: CanvasRenderingContext2D, viewport: Viewport): void {
  const longest = 160 * viewport.frame.scale;
  const unit = 10 ** Math.floor(Math.log10(longest));
  const blocks = unit * ([5, 2].find((count) => count * unit <= longest) ?? 1);
  const length = blocks / viewport.frame.scale;
  const [left, top] = [viewport.width - 24 - length, viewport.height - 64];
  context.beginPath();
  context.rect(left, top, length, 3);
  fillPath(context, "#fff");
  write(context, `${blocks} ${blocks === 1 ? "block" : "blocks"}`, left, top - 7);
}
