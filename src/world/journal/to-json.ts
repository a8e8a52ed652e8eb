/** JSON has no maps or bytes, so a map becomes an object, and bytes a list of numbers. */
export function toJson(value: unknown, indent?: number): string {
  function plain(this: Record<string, unknown>, key: string, item: unknown): unknown {
    // A Buffer has by now been through its own toJSON.
    const original = this[key];
    if (original instanceof Map) return Object.fromEntries(original);
    return original instanceof Uint8Array ? [...original] : item;
  }
  return JSON.stringify(value, plain, indent);
}
