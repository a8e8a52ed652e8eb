import { parlour } from '../parlour.js';

export default parlour('pair', { max: 2 }, { description: 'Two;\nseats\u001b[0m' });
