// process.exit() runs no `finally`, even from an async function, and 'exit' sees exitCode.
process.exitCode = '3';
process.on('exit', (code) => console.log('exit', code, process.exitCode));
try { process.exitCode = 'many'; } catch (error) { console.log(error.code); }
let rounds = 0;
process.on('beforeExit', () => {
  console.log('beforeExit', ++rounds);
  if (rounds < 3) return setImmediate(() => {});
  (async () => { try { process.exit(); } finally { console.log('never'); } })();
  console.log('never');
});
