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

/** Breaks text at spaces into at most `count` lines. */
export function wrap(text: string, length: number, count: number): string[] {
  const lines: string[] = [];
  for (const word of text.trim().split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && (last.length + word.length < length || lines.length === count)) {
      lines[lines.length - 1] = `${last} ${word}`;
    } else {
      lines.push(word);
    }
  }
  return lines.map((line) => clip(line, length + 2));
}
