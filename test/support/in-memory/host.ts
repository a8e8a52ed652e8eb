import { Host } from '../../../src/host/host.js';
import { appendOf } from '../../../src/host/protocol/appends.js';

/** A host that writes to a store of this thread. */
export function hostOn(store, deps) {
  const host = new Host({
    isCongested: () => false,
    working() {},
    write: (writes) =>
      void store
        .query('append', writes.map(appendOf))
        .catch(({ message }) => message)
        .then((taken) => host.stored(taken)),
    ...deps,
  });
  return host;
}
