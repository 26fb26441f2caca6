import picocolors from 'picocolors';
import wrapAnsi from 'wrap-ansi';

type Stream = NodeJS.WriteStream;

/** Long lines are hard to read, even where they fit. */
const MAX_LINE_WIDTH = 120;

// picocolors alone would also colour a pipe or a file, on Windows and wherever CI is set.
export const colorsFor = (stream: Stream) => picocolors.createColors(stream.isTTY === true && stream.hasColors());
export const colors = colorsFor(process.stdout);

/** A pipe or a file has no edge, so that each sentence and row stays one line for grep. */
export const widthOf = (stream: Stream) => (stream.isTTY && stream.columns) || Infinity;

/** Breaks lines between words, and keeps each one's indent, or its place after a bullet. */
export function wrapped(text: string, width: number): string {
  return text.replace(/^( *(?:• )?)(.+)$/gm, (line, lead: string, rest: string) => {
    if (wrapAnsi(line, width, { trim: false }) === line) return line;
    const broken = wrapAnsi(rest, Math.max(1, Math.min(width, MAX_LINE_WIDTH) - lead.length));
    return lead + broken.replaceAll('\n', `\n${' '.repeat(lead.length)}`);
  });
}
