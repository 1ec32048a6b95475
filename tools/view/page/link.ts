import { getStatus, getWorld, Interruption, type World } from "./api";
import { messageOf } from "./dom";
import { choicesOf, type State } from "./state";

const POLL_MS = 60;
const RETRY_MS = 1000;
/** A status that takes longer than this is waiting for the compiler. */
const PATIENCE_MS = 250;

/** Keeps asking the server for the world that goes with the files and the page's choices. */
export class Link {
  /** The last without errors. */
  world: World | null = null;
  messages = "";
  hasErrors = false;
  isGone = false;
  private askedAt = 0;
  private answered: string | null = null;

  constructor(
    private readonly state: State,
    private readonly onWorld: (world: World) => void,
  ) {}

  get isCompiling(): boolean {
    const isSlow = this.askedAt > 0 && performance.now() - this.askedAt > PATIENCE_MS;
    return isSlow || this.answered !== choicesOf(this.state).toString();
  }

  async run(): Promise<never> {
    for (;;) {
      const choices = choicesOf(this.state);
      this.askedAt = performance.now();
      try {
        await this.poll(choices);
        this.isGone = false;
      } catch (error) {
        this.isGone = error instanceof Interruption;
        this.hasErrors = !this.isGone;
        this.messages = this.isGone ? "" : messageOf(error);
      }
      this.askedAt = 0;
      this.answered = choices.toString();
      await new Promise((resolve) => setTimeout(resolve, this.isGone ? RETRY_MS : POLL_MS));
    }
  }

  private async poll(choices: URLSearchParams): Promise<void> {
    const status = await getStatus(choices);
    if (status.id && status.id !== this.world?.id) {
      this.world = await getWorld(status.id);
      this.onWorld(this.world);
    }
    this.messages = status.messages;
    this.hasErrors = status.hasErrors;
  }
}
