import { exists, formatted } from '../../report/cells.ts';
import type { HeatMapBlock, MaybeNumber } from '../../report/document.ts';
import { shade } from './confusion.tsx';

/** With more columns than this, a cell has no room for its figure, and shows it when pointed at. */
const MAX_WRITTEN_COLUMNS = 20;

export function HeatMap({ rows, columns, cells, format, reference, marked }: HeatMapBlock) {
  const centre = reference.value ?? 0;
  const known = cells.flat().filter(exists);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const reach = Math.max(high - centre, centre - low);
  const labelStride = Math.ceil(columns.values.length / MAX_WRITTEN_COLUMNS);
  const isWritten = labelStride === 1;
  // Figures need a paler ground than a bare map does.
  const maxPercent = isWritten ? 50 : 80;
  const shadeOf = (value: MaybeNumber) =>
    exists(value)
      ? shade(value > centre ? 'accent' : 'color-1', Math.abs(value - centre) / reach, maxPercent)
      : undefined;
  const key = [
    { label: 'Lowest', value: low },
    { label: reference.label, value: centre },
    { label: 'Highest', value: high },
  ].sort((a, b) => a.value - b.value);
  return (
    <>
      <div class="scroller">
        <table class={isWritten ? 'heat heat-map' : 'heat heat-map dense'}>
          <thead>
            <tr>
              <td />
              <th scope="colgroup" colSpan={columns.values.length}>
                {columns.title}
              </th>
            </tr>
            <tr>
              <th scope="col">{rows.title}</th>
              {columns.values.map((value, column) => (
                <th key={value} scope="col">
                  <span class={column % labelStride === 0 ? undefined : 'unseen'}>{value}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {cells.map((line, row) => (
              <tr key={row}>
                <th scope="row">{rows.values[row]}</th>
                {line.map((value, column) => (
                  <td
                    key={column}
                    class={row === marked.row && column === marked.column ? 'marked' : undefined}
                    style={shadeOf(value)}
                    title={`${rows.title} = ${rows.values[row]}, ${columns.title} = ${columns.values[column]}: ${formatted(value, format)}`}
                  >
                    <span class={isWritten ? undefined : 'unseen'}>{formatted(value, format)}</span>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="heat-key">
        {key.map(({ label, value }) => (
          <span key={label}>
            <i style={shadeOf(value)} /> {label} {formatted(value, format)}
          </span>
        ))}
        <span>
          <i class="marked" /> {marked.label}
        </span>
      </p>
    </>
  );
}
