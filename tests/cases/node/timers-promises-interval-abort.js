// An aborted interval throws in its loop; a timeout signal does not keep the process alive.
const { setInterval: every, setTimeout: sleep, scheduler } = require('node:timers/promises');
(async () => {
  const controller = new AbortController();
  let count = 0;
  try {
    for await (const word of every(5, 'beat', { signal: controller.signal })) {
      console.log(word, ++count);
      if (count === 2) controller.abort('enough');
    }
  } catch (error) { console.log(error.name, error.cause); }
  await sleep(5000, 0, { signal: AbortSignal.timeout(5) }).catch((error) => console.log(error.cause.name));
  await scheduler.yield();
  await scheduler.wait(1);
  await sleep('soon').catch((error) => console.log(error.message));
  AbortSignal.timeout(1000).onabort = () => console.log('never');
})();
