import { parlour } from '../parlour.js';

export default parlour('mute', { max: 5 }, { hasText: false });
