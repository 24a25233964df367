import { describeObject, type Place } from "../uses/index.ts";

const namesListed = 3;

/** "Service a/x and Service b/y". Each object is named once, and a long list is cut short. */
export function listObjects(places: readonly Place[]): string {
  const names: string[] = [...new Set(places.map(describeObject))];
  const last: string =
    names.length > namesListed ? `${names.splice(namesListed - 1).length} others` : names.pop()!;
  return names.length > 0 ? `${names.join(", ")} and ${last}` : last;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
