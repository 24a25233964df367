import { nodeAddresses } from "@berth/core/podcidrs";
import type { Node } from "@berth/kube/objects";
import type { Index, Watch } from "@berth/kube/watch";

const internal = (node: Node | undefined): string[] => (node ? nodeAddresses(node, ["InternalIP"]) : []);

/** The addresses of the cluster's Nodes. */
export class NodeAddresses {
  readonly #watch: Watch<Node>;
  readonly #nodesAt: Index<Node>;
  #listed: readonly string[] | undefined;

  /** `onChange` is called when the list changes, and not for a Node's other updates. */
  constructor(watch: Watch<Node>, signal: AbortSignal, onChange: () => void) {
    this.#watch = watch;
    this.#nodesAt = watch.index((node) => nodeAddresses(node), signal);
    watch.onChange((_, now, before) => {
      if (internal(now).join() === internal(before).join()) return;
      this.#listed = undefined;
      onChange();
    }, signal);
  }

  has(address: string): boolean {
    return this.#nodesAt(address).length > 0;
  }

  /** Every InternalIP once, in the order of the Nodes' names. */
  list(): readonly string[] {
    const watch: Watch<Node> = this.#watch;
    return (this.#listed ??= [
      ...new Set([...watch.keys()].toSorted().flatMap((name) => internal(watch.get(name)))),
    ]);
  }
}
