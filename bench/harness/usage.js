// The CPU time and memory of a process group. Linux has them in /proc; elsewhere `ps` gives only totals.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const MS_PER_JIFFY = 10;
const HAS_PROC = process.platform === 'linux';

/** A process or thread may end between a listing and a read. */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
const text = (path) => unlessGone(() => readFileSync(path, 'utf8'), '');

function stat(folder) {
  const line = text(`${folder}/stat`);
  const end = line.lastIndexOf(')');
  const fields = line.slice(end + 2).split(' ');
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map((jiffies) => jiffies * MS_PER_JIFFY);
  return {
    name: line.slice(line.indexOf('(') + 1, end),
    group: Number(fields[2]),
    user,
    system,
    childUser,
    childSystem,
  };
}

const members = (group) =>
  readdirSync('/proc').filter((pid) => /^\d/.test(pid) && stat(`/proc/${pid}`).group === group);

function fromPs(group) {
  return execFileSync('ps', ['-A', '-o', 'pgid=,rss=,time='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([pgid]) => Number(pgid) === group)
    .map(([, kb, time]) => ({ kb: Number(kb), ms: 1000 * time.split(':').reduce((sum, part) => sum * 60 + +part, 0) }));
}

/** `…/dist/host/main.js` is called `host`, and `…/floor.js` is `floor`. */
function scriptName(path) {
  const name = basename(path).replace(/\.\w+$/, '');
  return ['main', 'worker'].includes(name) ? basename(dirname(path)) : name;
}

/** Milliseconds so far. The totals include threads and children that have ended. */
export function readCpu(group) {
  const cpu = { user: 0, system: 0, threads: {} };
  if (!HAS_PROC) return { ...cpu, user: fromPs(group).reduce((sum, { ms }) => sum + ms, 0) };
  for (const pid of members(group)) {
    const whole = stat(`/proc/${pid}`);
    cpu.user += whole.user + whole.childUser;
    cpu.system += whole.system + whole.childSystem;
    const script = text(`/proc/${pid}/cmdline`)
      .split('\0')
      .find((word) => word.endsWith('.js'));
    for (const tid of unlessGone(() => readdirSync(`/proc/${pid}/task`), [])) {
      const { name, user, system } = stat(`/proc/${pid}/task/${tid}`);
      cpu.threads[tid] = { name: `${scriptName(script ?? whole.name)} ${tid === pid ? 'main' : name}`, user, system };
    }
  }
  return cpu;
}

/** What was used between two readings, divided by `per`. Threads of the same name are added up. */
export function cpuBetween(from, to, per) {
  const threads = {};
  for (const [tid, { name, user, system }] of Object.entries(to.threads)) {
    const sum = (threads[name] ??= { user: 0, system: 0 });
    sum.user += (user - (from.threads[tid]?.user ?? 0)) / per;
    sum.system += (system - (from.threads[tid]?.system ?? 0)) / per;
  }
  return { user: (to.user - from.user) / per, system: (to.system - from.system) / per, threads };
}

/** RSS counts a shared page once in each process that has it, and PSS divides it among them. */
export function readMemory(group) {
  if (!HAS_PROC) return { rssMb: fromPs(group).reduce((sum, { kb }) => sum + kb, 0) / 1024 };
  const rollups = members(group).map((pid) => text(`/proc/${pid}/smaps_rollup`));
  const total = (pattern) => rollups.reduce((sum, rollup) => sum + Number(pattern.exec(rollup)?.[1] ?? 0), 0) / 1024;
  return { rssMb: total(/^Rss:\s+(\d+)/m), pssMb: total(/^Pss:\s+(\d+)/m) };
}
