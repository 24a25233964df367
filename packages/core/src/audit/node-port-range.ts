import { defaultNodePortRange, inRange, parseNodePortRange, type PortRange } from "../nodeports/index.ts";

/** The cluster's node port range, and how far it can be trusted. */
export class NodePortRange implements PortRange {
  readonly first: number;
  readonly last: number;
  /** Nobody said, so this is Kubernetes' default. */
  readonly assumed: boolean;

  /** An empty `text` is the default, known to be in force. */
  constructor(text: string | undefined) {
    ({ first: this.first, last: this.last } = text ? parseNodePortRange(text) : defaultNodePortRange);
    this.assumed = text === undefined;
  }

  get text(): string {
    return `${this.first}-${this.last}`;
  }

  get title(): string {
    return `${this.assumed ? "assumed " : ""}node port range ${this.text}`;
  }

  has(port: number): boolean {
    return inRange(this, port);
  }
}
