import type { z } from 'zod';
import { LIMITS, type Limit } from '../../lobby/limits/limit-table.js';
import { SIGNS } from '../../lobby/limits/overload.js';
import { off, on, type Setting, type SettingGroup, whole } from './define.js';

type Numbers<Table> = { readonly [Name in keyof Table]: Setting & { readonly schema: z.ZodDefault<z.ZodInt> } };

function settingsFrom<Table extends Record<string, Limit>>(table: Table, lead: string): Numbers<Table> {
  const entries = Object.entries(table).map(([name, { of, byDefault, per, range }]) => {
    const help = `${lead} ${of}${per ? ` per ${per}` : ''}${range ? '' : '; 0 means no limit'}`;
    return [name, { takes: '<n>', help, schema: whole(...(range ?? [0, 2 ** 31])).default(byDefault) }];
  });
  return Object.fromEntries(entries);
}

export const LIMIT_SETTINGS = {
  ...settingsFrom(LIMITS, 'maximum'),
  limitLoopback: { help: 'apply the per-address limits to clients on this machine too', schema: off },
  shedLoad: { help: 'accept new players and worlds even when the server is overloaded', schema: on },
  ...settingsFrom(SIGNS, 'overload threshold, in'),
} satisfies SettingGroup;
