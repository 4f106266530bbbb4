const TICK_MS = 100;

export interface ITickable {
  tick(): void;
}

/** One interval timer for all running badges. It is cleared when none is active. */
export class Ticker {
  private readonly subscribers = new Set<ITickable>();
  private intervalId = 0;

  setActive(subscriber: ITickable, isActive: boolean): void {
    if (isActive) {
      this.subscribers.add(subscriber);
      this.intervalId ||= window.setInterval(
        () => this.subscribers.forEach(active => active.tick()),
        TICK_MS
      );
    } else if (this.subscribers.delete(subscriber) && this.subscribers.size === 0) {
      window.clearInterval(this.intervalId);
      this.intervalId = 0;
    }
  }
}
