import * as formats from '../../core/format.ts';
import { messagesOf } from '../../core/notice.ts';
import type { Block, Cell, Column, Document, Format, TableBlock } from '../../report/document.ts';
import type { Recipe, RecipeFigure, RecipeOutput } from '../recipe.ts';
import { LEAKING, TRADABLE } from './both-ways.ts';

export const columnsOf = (format: Format, ...titles: string[]): Column[] => titles.map((title) => ({ title, format }));

/** Rounded to what a chart can show, which keeps the report small. */
export const charted = (values: ArrayLike<number>): number[] =>
  Array.from(values, (value) => Number(value.toPrecision(5)));

export const textColumns = (...titles: string[]): Column[] => titles.map((title) => ({ title }));

function figureTable({ figures, leaks }: RecipeOutput): TableBlock {
  const isLeaking = leaks.length > 0;
  const rowOf = ({ format = 'percent', ...figure }: RecipeFigure): Cell[] => [
    figure.name,
    { value: figure.printed, format },
    { value: figure.asPublished, format, ...(isLeaking && !figure.isClean && { tone: 'warning' }) },
    { value: figure.asTradable, format },
    { value: figure.baseline, format },
    figure.baselineName ?? '',
  ];
  return {
    kind: 'table',
    columns: [
      { title: 'Figure' },
      { title: 'Printed', format: 'percent', help: 'What the document reports, on its own prices.' },
      { title: isLeaking ? LEAKING : 'As published', format: 'percent', help: 'Its method, on these prices.' },
      { title: TRADABLE, format: 'percent', help: 'With only what a trader could have known at the time.' },
      { title: 'Baseline', format: 'percent', help: 'A naive rule, on the tradable test.' },
      { title: 'Naive rule' },
    ],
    rows: figures.map(rowOf),
  };
}

function leadOf({ figures: [first], leaks }: RecipeOutput): string {
  const show = first.format === 'significant' ? formats.significant : formats.percent;
  const parts = [
    Number.isFinite(first.printed) && `${show(first.printed)} printed`,
    `${show(first.asPublished)} as published${leaks.length > 0 && !first.isClean ? ' (which leaks)' : ''}`,
    `${show(first.asTradable)} as tradable`,
  ];
  const baseline = Number.isFinite(first.baseline)
    ? ` The baseline${first.baselineName ? ` (${first.baselineName})` : ''} is ${show(first.baseline)}.`
    : '';
  return `${first.name}: ${parts.filter(Boolean).join(', ')}.${baseline}`;
}

export function recipeDocument({ title, source }: Recipe, output: RecipeOutput): Document {
  const { differences, notices = [], leaks, sections } = output;
  const remarks: Block[] = [
    { kind: 'text', title: 'Why they differ', text: differences },
    { kind: 'text', title: 'On these prices', text: messagesOf(notices) },
  ];
  const blocks = [figureTable(output), ...remarks.filter((block) => block.kind === 'text' && block.text.length > 0)];
  return {
    title,
    lead: leadOf(output),
    leaks: leaks.map((leak) => `As published: ${leak}`),
    sections: [{ title: 'Printed, as published and as tradable', text: `Source: ${source}.`, blocks }, ...sections],
  };
}
