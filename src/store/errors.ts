export class StoreError extends Error {}

/** The database could not be reached, or did not answer in time. The same query may work later. */
export class StoreUnavailable extends StoreError {}
