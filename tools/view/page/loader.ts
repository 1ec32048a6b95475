import { Interruption } from "./api";
import { messageOf } from "./dom";

export interface Job {
  /** The same for jobs that would fetch the same. */
  key: string;
  run(): Promise<void>;
}

/** A browser opens six connections, and the status and the pointer each need one. */
const MOST_AT_ONCE = 4;
const PAUSE_AFTER_INTERRUPTION_MS = 100;

/**
 * Runs the first few of the jobs that are wanted now. There is no queue to grow or go stale: a view that has moved on
 * just wants other jobs.
 */
export class Loader {
  /** Why the last job failed, if one has. */
  failure = "";
  private readonly running = new Set<string>();
  private readonly failed = new Set<string>();

  constructor(private readonly onDone: () => void) {}

  /** Gives how many of them are left to do. */
  run(jobs: Job[], threads: number): number {
    const left = jobs.filter((job) => !this.failed.has(job.key));
    if (left.length === jobs.length) {
      this.failed.clear();
      this.failure = "";
    }
    for (const job of left) {
      if (this.running.size >= Math.min(threads + 1, MOST_AT_ONCE)) break;
      if (!this.running.has(job.key)) void this.start(job);
    }
    return left.length;
  }

  private async start(job: Job): Promise<void> {
    this.running.add(job.key);
    try {
      await job.run();
    } catch (error) {
      if (error instanceof Interruption) {
        await new Promise((resolve) => setTimeout(resolve, PAUSE_AFTER_INTERRUPTION_MS));
      } else {
        this.failed.add(job.key);
        this.failure = messageOf(error);
      }
    }
    this.running.delete(job.key);
    this.onDone();
  }
}
