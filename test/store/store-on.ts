import { GroupCommit, runnerOn } from '../../src/store/group-commit.js';

/** A store in this thread, on a database that the test can also reach. It takes one query at a time. */
export function storeOn(db) {
  const groups = new GroupCommit(runnerOn(db));
  return {
    async query(name, ...args) {
      const [{ value, error }] = await groups.run([{ id: 1, name, args }]);
      if (error) throw new Error(error);
      return value;
    },
  };
}
