// The priority is that of the task that called then(), not of the one that resolved the promise.
const { promise, resolve } = Promise.withResolvers();
const race = (name) => {
  scheduler.postTask(() => console.log('task beside', name));
  scheduler.yield().then(() => console.log('continuation of', name));
};
promise.then(() => race('the script'));
scheduler.postTask(async () => {
  resolve();
  await null;
  race('the background task');
}, { priority: 'background' });
