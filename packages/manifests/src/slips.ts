/** What copying and hand-editing leave behind, and the parser's own words do not name. */
const slips: readonly (readonly [RegExp, string])[] = [
  [/^```/m, "has a Markdown fence"],
  [/(?<=^ {0,80}|:)\u00A0/m, "has a no-break space where a space belongs"],
  [/^[ \t]{0,80}\/\//m, "has a // comment, which neither JSON nor YAML allows"],
  [/^<{7} /m, "has a merge conflict"],
];

/** The likely cause in text that did not parse, in words that quote none of it. */
export function findSlip(text: string): { offset: number; cause: string } | undefined {
  for (const [pattern, cause] of slips) {
    const offset: number = text.search(pattern);
    if (offset >= 0) return { offset, cause };
  }
  return undefined;
}
