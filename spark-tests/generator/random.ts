/** A relative weight, and the function that creates the value when the option is selected. */
export type WeightedOption<T> = readonly [weight: number, create: () => T];

/** A seeded pseudorandom generator (mulberry32), so that one seed reproduces a program. */
export class Random {
  constructor(private state: number) {}

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  between(minimum: number, maximum: number): number {
    return minimum + Math.floor(this.next() * (maximum - minimum + 1));
  }

  pick<T>(values: readonly T[]): T {
    return values[this.between(0, values.length - 1)];
  }

  /** Selects up to `count` elements without replacement, in random order. */
  sample<T>(values: readonly T[], count: number): T[] {
    const remaining = [...values];
    const length = Math.min(count, values.length);
    return Array.from(
      { length },
      () => remaining.splice(this.between(0, remaining.length - 1), 1)[0]
    );
  }

  array<T>(minimumLength: number, maximumLength: number, create: () => T): T[] {
    return Array.from({ length: this.between(minimumLength, maximumLength) }, create);
  }

  oneOf<T>(...options: WeightedOption<T>[]): T {
    let remainder = this.next() * options.reduce((total, [weight]) => total + weight, 0);
    const [, create] = options.find(([weight]) => (remainder -= weight) < 0)!;
    return create();
  }

  private next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
}
