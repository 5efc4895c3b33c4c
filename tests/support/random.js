// Seeded random choices, for property tests and the benchmark.

import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export function seeded(seed) {
  const generator = xoroshiro128plus(seed);
  // The first outputs of nearby seeds are alike.
  generator.jump();
  const int = (low, high) => uniformInt(generator, low, high);
  const list = (length, item) => Array.from({ length }, (_, index) => item(index));
  return {
    int,
    list,
    pick: (choices) => choices[int(0, choices.length - 1)],
    oneIn: (odds) => int(1, odds) === 1,
    /** As likely between 1 and 10 as between 100 and 1,000. */
    logInt: (low, high) => Math.round(low * (high / low) ** (int(0, 1e6) / 1e6)),
    permutation(length) {
      const order = [];
      for (let item = 0; item < length; item++) order.splice(int(0, item), 0, item);
      return order;
    },
  };
}
