import { evidenceBlocks } from '../../report/run/idea-blocks.ts';
import { type SweepRecord, sweepSections } from '../../report/search/sweep-sections.ts';
import type { Judgement } from '../../study/judge-signals.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { PageSection } from '../parts/layout.tsx';

export function Sweep({ record }: { record: Pick<Judgement, 'trials'> & Partial<SweepRecord> }) {
  return sweepSections(record).map(({ title, text, blocks }, i) => (
    <PageSection key={title} id={i === 0 ? 'sweep' : undefined} title={title} text={text}>
      <Blocks blocks={blocks} />
    </PageSection>
  ));
}

export function Evidence({ record }: { record: Judgement }) {
  return (
    <PageSection id="evidence" title="Evidence" text="What prices went on to do, before costs.">
      <Blocks blocks={evidenceBlocks(record)} />
    </PageSection>
  );
}
