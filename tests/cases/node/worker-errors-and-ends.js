// A worker ends by process.exit(), by terminate(), or by an error, which its parent hears of.
const { Worker } = require('node:worker_threads');
const { once } = require('node:events');
const outcome = (worker) => new Promise((resolve) => worker
  .on('error', (error) => console.log(error.name, error.code, error.message.slice(0, 6)))
  .on('exit', resolve));
(async () => {
  const square = new Worker(`${__dirname}/files/square.js`);
  square.postMessage(7);
  console.log(await once(square, 'message'), square.threadId);
  square.postMessage(-3);
  console.log(await outcome(square), square.threadId);
  const endless = new Worker('for (;;);', { eval: true });
  await once(endless, 'online');
  console.log(await endless.terminate());
  console.log(await outcome(new Worker('throw Object.assign(new RangeError("failed"), { code: "MINE" })', { eval: true })));
  console.log(await outcome(new Worker(`${__dirname}/files/absent.js`)));
  console.log(await outcome(new Worker('console.log("from", { the: "worker" }); process.exitCode = 2', { eval: true })));
  new Worker('setInterval(() => {}, 10)', { eval: true }).unref();
})();
