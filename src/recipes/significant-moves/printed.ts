// What Pagliaro (2023) reports.

/** Table 1, in its order. */
export const MODEL_ACCURACIES = [0.75, 0.73, 0.67, 0.63, 0.57, 0.55, 0.54, 0.52, 0.44];

/** Table 2. */
export const IMPORTANCES_OF_24: Readonly<Record<string, number>> = {
  ...{ pf_donchian: 0.0523, boll_l: 0.0489, boll_m: 0.0464, ad: 0.0459, fwma: 0.0457, boll_u: 0.0454, adx: 0.0451 },
  ...{ macd: 0.0434, cfo: 0.0415, slope_a50: 0.0413, rvgi: 0.0409, cmf: 0.04, tsi: 0.0397, aroon: 0.0397 },
  ...{ slope_a23: 0.0388, slope_pfd: 0.0383, stc: 0.0379, rvi: 0.0369, rsi: 0.0364, slope_vwma: 0.0364 },
  ...{ willr: 0.0363, slope_stc: 0.0349, slope_tsi: 0.0342, slope_ad: 0.0327, random: 0.0028 },
};

/** Table 3: how many of the best 100 subsets had each size. */
export const SUBSET_SIZES: Readonly<Record<number, number>> = { 15: 30, 16: 11, 17: 7, 20: 8, 23: 9 };

/** Table 4. */
export const SCORES = {
  training: 0.9989,
  accuracy: 0.8608,
  precision: 0.8614,
  recall: 0.8608,
  f1: 0.861,
  specificity: 0.8403,
};

/** Table 5. */
export const IMPORTANCES_OF_15: Readonly<Record<string, number>> = {
  ...{ boll_l: 0.0748, boll_m: 0.0718, adx: 0.0717, boll_u: 0.0716, fwma: 0.0712, tsi: 0.071, macd: 0.0708 },
  ...{ pf_donchian: 0.0682, ad: 0.0668, slope_a50: 0.0651, cfo: 0.0624, slope_a23: 0.0624, slope_stc: 0.0611 },
  ...{ slope_pfd: 0.0574, slope_ad: 0.0536 },
};

/** Table 6: each stock's return when traded. The rows average 15.57%, not the printed total. */
export const TRADED_RETURNS: Readonly<Record<string, number>> = {
  ...{ ALB: 0.0846, CAT: 0.0681, CSCO: -0.0898, DHI: 0.0245, DHR: 0.1304, DPZ: 0.0399, ENPH: 0.4904, IDXX: -0.0194 },
  ...{ LRCX: 0.2559, MCD: 0.096, MU: -0.1509, PG: 0.1617, TGT: 0.0159, TWTR: 0.6841, XOM: 0.5445 },
};
export const TOTAL_RETURN = 0.1909;
export const SIMULATION = { from: '2022-01-18', to: '2023-02-21', stake: 10_000 };
/** What Twitter's holders were paid after its last close. */
export const BUYOUT = { symbol: 'TWTR', date: '2022-10-27', price: 54.2 };

/** Figure 4's two surprises. */
export const SURPRISES = ['FREQ', 'PRVB'];
