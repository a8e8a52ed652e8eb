/** The descriptor of a host's pipe to the server. */
export const PIPE_FD = 3;
/** The sender number of the server's own process. Socket workers count from 1. */
export const SERVER = 0;
/** Holds a host's `Connections`, as JSON. Other users can read a process's arguments, but not its environment. */
export const CONNECTIONS_VARIABLE = 'TICKWELL_HOST_CONNECTIONS';

/** How a host that runs worlds is joined to the store and to socket workers. */
export interface Connections {
  readonly id: number;
  readonly secret: string;
  readonly storePort: number;
  /** How many socket workers the server has. */
  readonly workers: number;
}
