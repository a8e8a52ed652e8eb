import { startBank } from './server.js';

const { url } = await startBank(Number(process.argv[2] ?? 8090));
console.log(`The bank is open at ${url}`);
