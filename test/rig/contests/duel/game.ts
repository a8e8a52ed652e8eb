import { contest } from '../contest.js';

export default contest('duel');
