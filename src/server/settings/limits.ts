import type { z } from 'zod';
import { LIMITS, type Limit, PERIODS } from '../../lobby/limits/limit-table.js';
import { SIGNS } from '../../lobby/limits/overload.js';
import { off, on, type Setting, type SettingGroup, whole } from './define.js';

type Numbers<Table> = { readonly [Name in keyof Table]: Setting & { readonly schema: z.ZodDefault<z.ZodInt> } };

function settingsFrom<Table extends Record<string, Limit>>(table: Table, lead: string): Numbers<Table> {
  const entries = Object.entries(table).map(([name, { of, byDefault, per, range }]) => {
    const help = `${lead} ${of}${per ? ` ${PERIODS[per].words}` : ''}${range ? '' : ', or 0 for no limit'}`;
    return [name, { takes: '<n>', help, schema: whole(...(range ?? [0, 2 ** 31])).default(byDefault) }];
  });
  return Object.fromEntries(entries);
}

export const LIMIT_SETTINGS = {
  ...settingsFrom(LIMITS, 'the most'),
  limitLoopback: { help: 'hold clients on this machine to the limits on addresses too', schema: off },
  shedLoad: { help: 'take new players and worlds however loaded the server is', schema: on },
  ...settingsFrom(SIGNS, 'overload begins past this many'),
} satisfies SettingGroup;
