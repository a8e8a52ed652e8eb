import { runOnRows } from '../queries/bulk.js';
import type { Database, Tables } from '../tables.js';

export async function insertJournalRows(
  db: Database,
  rows: readonly Tables['journal'][],
  clause: '' | 'on conflict do nothing' = '',
): Promise<void> {
  await runOnRows(
    db,
    (values) => `insert into journal (world_id, seq, kind, bundle, checksum, data, entries) values ${values} ${clause}`,
    rows.map((row) => [row.world_id, row.seq, row.kind, row.bundle, row.checksum, row.data, row.entries]),
  );
}
