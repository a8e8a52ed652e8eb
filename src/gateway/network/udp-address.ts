export interface Address {
  readonly address: string;
  readonly port: number;
}

export function addressName({ address, port }: Address): string {
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}
