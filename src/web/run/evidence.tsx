import { evidenceBlocks } from '../../report/run/idea-blocks.ts';
import type { Judgement } from '../../study/judge-signals.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { PageSection } from '../parts/layout.tsx';

export function Evidence({ record }: { record: Judgement }) {
  return (
    <PageSection id="evidence" title="Evidence" text="What prices went on to do, before costs.">
      <Blocks blocks={evidenceBlocks(record)} />
    </PageSection>
  );
}
