import * as z from 'zod';
import { parseOptions } from '../core/parse-options.ts';
import { riskOptionsSchema } from '../live/account-risk.ts';
import type { RiskHoldings } from '../live/account-risk-positions.ts';
import { dataSchema } from '../market/data-options.ts';
import { checkInput, dataPaths } from './workspace.ts';

const requestSchema = riskOptionsSchema.extend({
  prices: z.array(z.string().min(1)).default([]),
  data: dataSchema.prefault({}),
  cash: z.number().optional(),
  // Holdings that are not a file are checked where they are valued.
  holdings: z.union([z.string().min(1), z.custom<RiskHoldings>((value) => typeof value === 'object')]),
});

export type RiskRequest = z.output<typeof requestSchema>;

/** A request to measure an account's risk, kept within the workspace. */
export async function readRiskRequest(workspace: string, sent: unknown): Promise<RiskRequest> {
  const request = parseOptions(requestSchema, sent, 'request');
  const { prices, data, holdings } = request;
  for (const name of [...prices, ...dataPaths(data), holdings]) {
    if (typeof name === 'string') await checkInput(workspace, name);
  }
  return request;
}
