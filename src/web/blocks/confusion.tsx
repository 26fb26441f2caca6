import { percent, whole } from '../../core/format.ts';
import { sum } from '../../core/numeric/statistics.ts';
import type { ConfusionBlock } from '../../report/document.ts';

/** A cell's background, stronger as `share` nears 1, up to `maxPercent` of the colour. */
export function shade(color: string, share: number, maxPercent = 55) {
  return {
    background: `color-mix(in srgb, var(--${color}) ${Math.round(maxPercent * Math.min(1, share || 0))}%, transparent)`,
  };
}

export function Confusion({ classes, counts }: ConfusionBlock) {
  return (
    <div class="scroller">
      <table class="heat confusion">
        <thead>
          <tr>
            <td />
            {classes.map((name) => (
              <th key={name} scope="col">
                Forecast {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {counts.map((row, actual) => (
            <tr key={actual}>
              <th scope="row">Was {classes[actual]}</th>
              {row.map((count, called) => (
                <td
                  key={called}
                  class={called === actual ? 'hit' : undefined}
                  style={shade('accent', count / sum(row))}
                >
                  <b>{percent(count / sum(row))}</b>
                  <small>{whole(count)}</small>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
