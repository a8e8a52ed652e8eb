interface Chips {
  account: number;
  chips: number;
}

const LOOKUP_MS = 2000;

async function ask<Answer>(path: string, request: RequestInit): Promise<Answer> {
  const response = await fetch(new URL(path, process.env.BANK_URL ?? 'http://127.0.0.1:8090'), request);
  if (!response.ok) throw new Error(`The bank answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Answer;
}

export async function chipsOf(account: number): Promise<number> {
  return (await ask<Chips>(`/accounts/${account}`, { signal: AbortSignal.timeout(LOOKUP_MS) })).chips;
}

export function settle(payments: Chips[], key: string, signal: AbortSignal): Promise<{ balances: Chips[] }> {
  const headers = { 'content-type': 'application/json', 'idempotency-key': key };
  return ask('/settlements', { method: 'POST', headers, body: JSON.stringify({ payments }), signal });
}
