/** A file's text, and the line of any offset in it. Lines are counted only if one is asked for. */
export class Source {
  readonly file: string;
  readonly text: string;
  #lineEnds: number[] | undefined;

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
  }

  /** From 1. */
  lineAt(offset: number): number {
    const ends: number[] = (this.#lineEnds ??= findLineEnds(this.text));
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle: number = (low + high) >>> 1;
      if (ends[middle]! <= offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }

  /** Where each document starts. Like kubectl, this cuts before parsing, so a broken one spoils no other. */
  documentStarts(most: number): number[] {
    const boundary: RegExp = /^\s*\{\s*"/.test(this.text)
      ? /^---(?=\s|$)|^\{(?<=\}\s{1,64}\{)/gm
      : /^\uFEFF?(?:%.*\r?\n){0,8}---(?=\s|$)/gm;
    const starts: number[] = [0];
    for (const { index } of this.text.matchAll(boundary)) if (index > 0 && starts.push(index) >= most) break;
    return starts;
  }
}

function findLineEnds(text: string): number[] {
  const ends: number[] = [];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) ends.push(lineEnd.lastIndex);
  return ends;
}
