/**
 * Converts kernel timestamps to the page's clock, for any clock skew.
 *
 * Latency is never negative, so the minimum observed difference between a message's arrival time
 * and its timestamp is the best estimate of the offset.
 */
export class KernelClock {
  private offset = Infinity;

  /** Returns the page time at which a message with the timestamp `date` was sent. */
  estimateSendTime(date: number | null, arrivedAt: number): number {
    if (date === null) {
      return arrivedAt;
    }
    this.offset = Math.min(this.offset, arrivedAt - date);
    return date + this.offset;
  }
}
