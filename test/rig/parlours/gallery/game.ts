import { parlour } from '../parlour.js';

export default parlour('gallery', { max: 2, overflow: 'spectate' });
