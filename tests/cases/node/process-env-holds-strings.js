// Whatever is put in process.env becomes a string, in a worker too.
const { Worker } = require('node:worker_threads');
const { env } = process;
for (const name of Object.keys(env)) delete env[name];

env.COUNT = 1;
env.COUNT += 1;
Object.assign(env, { MISSING: undefined, LIST: [1, 2], GONE: true });
delete env.GONE;
try {
  env.SYMBOL = Symbol();
} catch (error) {
  console.log(error.name);
}
console.log(env, structuredClone(env), { ...env }, env.GONE, env.hasOwnProperty('LIST'));

new Worker(
  `process.env.MORE = null;
   require('node:worker_threads').parentPort.postMessage([process.env.MORE, process.env.COUNT]);`,
  { eval: true },
).on('message', (values) => console.log(values, env.MORE));
