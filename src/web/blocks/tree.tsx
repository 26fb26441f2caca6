import { useState } from 'preact/hooks';
import { percent, significant, wholePercent } from '../../core/format.ts';
import type { Condition, TreeNode } from '../../learn/explain/describe-tree.ts';
import type { TreeBlock } from '../../report/document.ts';

/** Levels open at first for as long as the widest has no more nodes than this. */
const MAX_NODES_PER_LEVEL = 8;

function answerOf({ column, equals, above, atMost, missing }: Condition, { columns, categories }: TreeBlock): string {
  if (missing === 'only') return 'missing';
  if (equals !== undefined) return categories?.[columns[column]]?.[equals] ?? `= ${equals}`;
  const limits = [above !== undefined && `> ${significant(above)}`, atMost !== undefined && `≤ ${significant(atMost)}`];
  return limits.filter(Boolean).join(', ') || 'present';
}

function levelsThatFit(level: readonly TreeNode[]): number {
  const next = level.flatMap((node) => (node.children.length > 0 ? node.children : [node]));
  return next.length === level.length || next.length > MAX_NODES_PER_LEVEL ? 0 : 1 + levelsThatFit(next);
}

function NodeView({ node, block, levels }: { node: TreeNode; block: TreeBlock; levels: number }) {
  const [isOpen, setOpen] = useState(levels > 0);
  const { condition, children, prediction, confidence, support, probabilities } = node;
  const tested = children[0]?.condition?.column;
  const forecast = block.classes
    ? `${block.classes[prediction]}, ${wholePercent(confidence)}`
    : significant(prediction);
  return (
    <li>
      {condition && <span class="answer">{answerOf(condition, block)}</span>}
      <button
        type="button"
        class="node"
        disabled={tested === undefined}
        aria-expanded={tested === undefined ? undefined : isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <b>{tested === undefined ? forecast : block.columns[tested]}</b>
        <span class="shares">
          {probabilities.map((share, k) => (
            <i key={k} class={`series color-${k % 6}`} style={{ flexGrow: share }} />
          ))}
        </span>
        <small>
          {percent(support)} of rows{tested !== undefined && !isOpen && ' ⊕'}
        </small>
      </button>
      {isOpen && children.length > 0 && (
        <ul>
          {children.map((child, i) => (
            <NodeView key={i} node={child} block={block} levels={levels - 1} />
          ))}
        </ul>
      )}
    </li>
  );
}

export function Tree(block: TreeBlock) {
  return (
    <>
      <div class="legend">
        {block.classes?.map((name, k) => (
          <span key={name}>
            <i class={`series color-${k % 6}`} />
            {name}
          </span>
        ))}
        <span class="muted">Click a question to open or fold its branches.</span>
      </div>
      <div class="scroller">
        <ul class="tree">
          <NodeView node={block.root} block={block} levels={Math.max(1, levelsThatFit([block.root]))} />
        </ul>
      </div>
    </>
  );
}
