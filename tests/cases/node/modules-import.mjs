// Imports run first, awaits and all. Node's modules and CommonJS files have named exports too.
import fallback, { answer } from './files/slow.mjs';
import counter, { next } from './files/counter.js';
import { twice } from './files/ring.cjs';
import EventEmitter, { once } from 'events';
import * as path from 'node:path';
import { nextTick, stdout } from 'node:process';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
const settings = createRequire(import.meta.url)('./files/settings.json');
console.log(fallback, answer, next(), counter.next(), twice(4), settings.name, typeof require);
console.log(once === EventEmitter.once, path.basename(fileURLToPath(import.meta.url)));
console.log(createRequire(import.meta.url)('./files/counter') === counter, path.basename(import.meta.dirname));
stdout.write(await readFile(new URL('./files/settings.json', import.meta.url), 'utf8'));
console.log(Object.keys(await import('./files/slow.mjs')), (await import('node:os')).EOL.length);
await import('./absent.mjs').catch((error) => console.log(error.code));
nextTick(() => console.log('tick'));
queueMicrotask(() => console.log('microtask'));
