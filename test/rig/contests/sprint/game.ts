import { contest } from '../contest.js';

export default contest('sprint', { tickMs: 20, queue: undefined, leaderboard: 'lowest', replays: 'public' });
