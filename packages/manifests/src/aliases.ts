import { type Event, EVENT_ID, YAMLException } from "js-yaml";
import { manifestLimits } from "./limits.ts";

/** Throws if aliases make a document endless, or far larger than it is written. Nothing is expanded to find out. */
export function checkAliases(text: string, events: readonly Event[]): void {
  const limit: number = events.length * manifestLimits.aliasGrowth;
  const sizes = new Map<string, number>();
  const open: { anchor: string; before: number }[] = [];
  let size = 0;
  for (const event of events) {
    const anchor: string = "anchorStart" in event ? text.slice(event.anchorStart, event.anchorEnd) : "";
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop()!;
      sizes.set(closed.anchor, size - closed.before);
    } else if (event.type === EVENT_ID.ALIAS) {
      size += sizes.get(anchor) ?? 1;
      if (size > limit) {
        const reason = `aliases make the document over ${manifestLimits.aliasGrowth} times larger than it is written`;
        YAMLException.throwAt(text, event.anchorStart, reason);
      }
    } else if (event.type === EVENT_ID.SCALAR) {
      sizes.set(anchor, 1);
      size++;
    } else {
      // Until it closes, an alias to this node is an alias to its own parent.
      sizes.set(anchor, Infinity);
      open.push({ anchor, before: size++ });
    }
  }
}
