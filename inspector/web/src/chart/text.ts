// Sizes of text on the chart. The fonts are those of chart.css.
export const NAME_FONT = '600 13px "Inter", system-ui, sans-serif';
export const CODE_FONT = '11px "JetBrains Mono", ui-monospace, monospace';

const ruler = document.createElement("canvas").getContext("2d");

export const fontsLoaded = () => Promise.allSettled([NAME_FONT, CODE_FONT].map((font) => document.fonts.load(font)));

export function widthOf(text: string, font = CODE_FONT): number {
  if (!ruler) return text.length * 8;
  if (ruler.font !== font) ruler.font = font;
  return Math.ceil(ruler.measureText(text).width);
}

export function clip(text: string, length: number): string {
  const letters = [...text];
  return letters.length <= length
    ? text
    : `${letters
        .slice(0, length - 1)
        .join("")
        .trimEnd()}…`;
}

/** Where code is best broken, in order: before a clause, before a comparison, at any space. */
const BREAKS = [/ (?=(?:when|and|or|&&|\|\|) )/, / (?=[<>=!]=? )/, / /];

function linesOf(text: string, length: number, rank = 0): string[] {
  const breaks = BREAKS[rank];
  if (text.length <= length || !breaks) return [text];
  const lines: string[] = [];
  for (const part of text.split(breaks)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + part.length < length) lines[lines.length - 1] = `${last} ${part}`;
    else lines.push(...linesOf(part, length, rank + 1));
  }
  return lines;
}

/** Breaks code into at most `count` lines of at most `length` letters. */
export function wrap(text: string, length: number, count: number): string[] {
  const lines = linesOf(text.trim().replace(/\s+/g, " "), length);
  return [...lines.slice(0, count - 1), lines.slice(count - 1).join(" ")]
    .filter(Boolean)
    .map((line) => clip(line, length));
}
