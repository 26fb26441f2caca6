import type { TreeNode } from '../learn/explain/describe-tree.ts';
import type { Finding, Question } from '../verdict/verdict.ts';

/** A figure that does not exist is NaN, or null once it has been through JSON. */
export type MaybeNumber = number | null;

/** `percent` values are fractions: 0.05 is 5%. `significant` suits errors, whose size is not known. */
export type Format =
  | 'whole'
  | 'twoPlaces'
  | 'threePlaces'
  | 'significant'
  | 'price'
  | 'percent'
  | 'wholePercent'
  | 'signedPercent'
  | 'money';

export type Tone = 'good' | 'bad' | 'warning' | 'muted';

export interface Estimate {
  readonly estimate: MaybeNumber;
  readonly low: MaybeNumber;
  readonly high: MaybeNumber;
}

/** The long form gives a cell a tone, or a format other than its column's. */
export type Cell =
  | string
  | MaybeNumber
  | Estimate
  | { readonly value: string | MaybeNumber; readonly format?: Format; readonly tone?: Tone };

export interface Column {
  readonly title: string;
  /** Absent for text. */
  readonly format?: Format;
  /** What the title means, in a sentence. */
  readonly help?: string;
}

export interface Axis {
  readonly title?: string;
  readonly format?: Format;
  readonly log?: boolean;
}

/** A dashed line at a value, such as the score of no skill. */
export interface Reference {
  readonly value: MaybeNumber;
  readonly label: string;
}

interface Captioned {
  readonly title?: string;
  /** How to read it. */
  readonly note?: string;
  /** Shares its row with a neighbour where there is room. */
  readonly half?: boolean;
}

export interface TextBlock extends Captioned {
  readonly kind: 'text';
  /** Plain text; a list shows as bullets. */
  readonly text: string | readonly string[];
  /** Sets it off in a coloured box. */
  readonly tone?: Tone;
}

/** Sortable; a long one is also paged and searchable. */
export interface TableBlock extends Captioned {
  readonly kind: 'table';
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
  /** For a ranking: a page opens on this many rows, and never folds them away. */
  readonly pageRows?: number;
}

export type Fact = readonly [title: string, value: MaybeNumber, format: Format, help?: string];

/** A short list of named figures. */
export interface FactsBlock extends Captioned {
  readonly kind: 'facts';
  readonly facts: readonly Fact[];
}

/** The answers to whichever questions apply. */
export interface VerdictBlock extends Captioned {
  readonly kind: 'verdict';
  readonly findings: Readonly<Partial<Record<Question, Finding>>>;
}

export interface BarsBlock extends Captioned {
  readonly kind: 'bars';
  readonly labels: readonly string[];
  /** One value for each label. An estimate shows its interval. */
  readonly series: readonly {
    readonly name: string;
    readonly values: readonly (MaybeNumber | Estimate)[];
    readonly muted?: boolean;
  }[];
  readonly format?: Format;
  /** For long labels, or many. */
  readonly horizontal?: boolean;
  readonly reference?: Reference;
}

export interface PlotSeries {
  readonly name: string;
  /** ISO dates, or numbers. Ascending in a line. */
  readonly x: readonly string[] | readonly number[];
  readonly y: readonly MaybeNumber[];
  /** Drawn grey, as a baseline is. */
  readonly muted?: boolean;
}

export interface PlotBlock extends Captioned {
  readonly kind: 'lines' | 'scatter';
  readonly series: readonly PlotSeries[];
  readonly x?: Axis;
  readonly y?: Axis;
  /** On the y axis. */
  readonly reference?: Reference;
  /** Draws y = x. */
  readonly diagonal?: boolean;
}

export interface HistogramBlock extends Captioned {
  readonly kind: 'histogram';
  /** Raw values, binned when drawn. Send some thousands at most. */
  readonly values: readonly MaybeNumber[];
  readonly x?: Axis;
  readonly reference?: Reference;
}

export interface PricesBlock extends Captioned {
  readonly kind: 'prices';
  /** ISO, ascending. */
  readonly dates: readonly string[];
  readonly close: readonly number[];
  /** For each date: 1 is buy, -1 is sell and 0 is neither. */
  readonly signals: readonly number[];
}

export interface ConfusionBlock extends Captioned {
  readonly kind: 'confusion';
  readonly classes: readonly string[];
  /** A row for each class that happened, a column for each forecast. */
  readonly counts: readonly (readonly number[])[];
}

/** A name, and its value in each row or each column. */
export interface HeatMapAxis {
  readonly title: string;
  readonly values: readonly number[];
}

export interface HeatMapBlock extends Captioned {
  readonly kind: 'heat-map';
  readonly rows: HeatMapAxis;
  readonly columns: HeatMapAxis;
  /** By row, then column. */
  readonly cells: readonly (readonly MaybeNumber[])[];
  readonly format?: Format;
  /** Cells above it are drawn in one colour, and cells below it in another. */
  readonly reference: Reference;
  /** The cell that stands out, such as a winner's. */
  readonly marked: { readonly row: number; readonly column: number; readonly label: string };
}

export interface TreeBlock extends Captioned {
  readonly kind: 'tree';
  /** From `describeTree`. Levels that do not fit are folded, and open on a click. */
  readonly root: TreeNode;
  readonly columns: readonly string[];
  /** Absent in a regression. */
  readonly classes?: readonly string[];
  /** By column name, the words for its categories 0, 1, 2... */
  readonly categories?: Readonly<Record<string, readonly string[]>>;
}

interface CodeBlock extends Captioned {
  readonly kind: 'code';
  readonly code: string;
}

export type Block =
  | TextBlock
  | TableBlock
  | FactsBlock
  | VerdictBlock
  | BarsBlock
  | PlotBlock
  | HistogramBlock
  | PricesBlock
  | ConfusionBlock
  | HeatMapBlock
  | TreeBlock
  | CodeBlock;

export interface Section {
  readonly title: string;
  readonly text?: string;
  readonly blocks: readonly Block[];
}

/** A page of results as plain JSON, which the report and the web app both draw. */
export interface Document {
  readonly title: string;
  /** The answer, in a sentence or two. */
  readonly lead: string;
  /** Why these results could not have been traded. */
  readonly leaks: readonly string[];
  readonly sections: readonly Section[];
}

export const DOCUMENT_FORMAT = 1;

/** The content of document.json. */
export interface DocumentRecord {
  readonly format: number;
  readonly command: string;
  readonly createdAt: string;
  readonly document: Document;
}
