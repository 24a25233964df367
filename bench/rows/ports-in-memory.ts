import { Allocator } from "../../packages/core/src/allocator/index.ts";
import { costBeside, medians } from "../in-turn.ts";
import type { Row } from "../row.ts";

const size = 65_535;
const rounds = 9;
const turns = 100_000;

interface Ports {
  allocate(): number;
  release(port: number): unknown;
}

/** The algorithm of kube-apiserver's port allocator: start at a random bit and scan for a clear one. */
class ScannedBitmap implements Ports {
  readonly #words = new Int32Array((size + 31) >> 5);

  allocate(): number {
    const start: number = Math.floor(Math.random() * size);
    for (let step = 0; step < size; step++) {
      const at: number = (start + step) % size;
      if (this.#words[at >> 5]! & (1 << at)) continue;
      this.#words[at >> 5]! |= 1 << at;
      return at + 1;
    }
    throw new Error("The bitmap is full.");
  }

  release(port: number): void {
    this.#words[(port - 1) >> 5]! &= ~(1 << (port - 1));
  }
}

/** Nanoseconds for each port of a whole range. */
function fill(ports: Ports): number {
  const start: number = performance.now();
  for (let count = 0; count < size; count++) ports.allocate();
  return ((performance.now() - start) * 1e6) / size;
}

/** Fills a share of the range. Each call of the result releases random holders and allocates, and returns nanoseconds a pair. */
function churn(ports: Ports, share: number): () => number {
  const held: Int32Array = Int32Array.from({ length: size * share }, () => ports.allocate());
  return () => {
    const victims: Int32Array = new Int32Array(turns).map(() => Math.random() * held.length);
    const start: number = performance.now();
    for (let turn = 0; turn < turns; turn++) {
      const victim: number = victims[turn]!;
      ports.release(held[victim]!);
      held[victim] = ports.allocate();
    }
    return ((performance.now() - start) * 1e6) / turns;
  };
}

export const row: Row = async () => {
  const berth = (): Ports => new Allocator({ type: "Port", ranges: [`1-${size}`] });
  const [fills, baseFills, half, baseHalf, full, baseFull] = medians(rounds, [
    () => fill(berth()),
    () => fill(new ScannedBitmap()),
    churn(berth(), 0.5),
    churn(new ScannedBitmap(), 0.5),
    churn(berth(), 0.99),
    churn(new ScannedBitmap(), 0.99),
  ]);
  const scan = "random start and linear scan";
  return [
    costBeside("Fill 65,535 ports, each", fills, scan, baseFills, 0.1),
    costBeside("Release and allocate a port, 50% full", half, scan, baseHalf, 1),
    costBeside("Release and allocate a port, 99% full", full, scan, baseFull, 0.1),
    costBeside("Release and allocate a port, 99% full", full, "Berth at 50%", half, 1.5),
  ];
};
