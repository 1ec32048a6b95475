// What the page is waiting for, and what has gone wrong.

import { byId } from "./dom";
import type { Link } from "./link";

export interface Progress {
  /** How many tiles are still to come. */
  waiting: number;
  failure: string;
}

const pill = byId("status", HTMLElement);
const panel = byId("messages", HTMLDetailsElement);
const title = byId("messages-title", HTMLElement);
const body = byId("messages-text", HTMLElement);

function summaryOf(link: Link, progress: Progress): [state: string, text: string] {
  if (link.isGone) return ["gone", "The server has gone"];
  if (link.isCompiling) return ["busy", "Compiling…"];
  if (link.hasErrors || progress.failure) return ["error", "Waiting for a fix"];
  if (progress.waiting > 0) return ["busy", `Generating: ${progress.waiting} to go`];
  return ["ready", "Up to date"];
}

function reportOf(link: Link, progress: Progress): { heading: string; text: string; isError: boolean } {
  if (link.isGone) {
    const text = "Start 'woglac view' again on the same port, and this page goes on from here.";
    return { heading: "The server has gone", text, isError: true };
  }
  if (link.hasErrors) {
    const heading = link.world ? "Errors. This is the last world without any." : "Errors";
    return { heading, text: link.messages, isError: true };
  }
  if (progress.failure) return { heading: "Part of this view is missing", text: progress.failure, isError: true };
  return { heading: "Warnings", text: link.messages, isError: false };
}

export function showStatus(link: Link, progress: Progress): void {
  const [state, summary] = summaryOf(link, progress);
  if (pill.textContent !== summary) {
    pill.dataset.state = state;
    pill.textContent = summary;
  }
  const { heading, text, isError } = reportOf(link, progress);
  if (body.textContent !== text) {
    title.textContent = heading;
    body.textContent = text;
    panel.hidden = text === "";
    panel.open = isError;
    panel.classList.toggle("errors", isError);
  }
}
