// After a handled throw, the ticks that are left wait for the next callback of the same phase.
process.on('uncaughtException', (error) => console.log('uncaught', error));
const fail = (name) => {
  process.nextTick(() => console.log('tick of', name));
  throw name;
};
setTimeout(fail, 1, 'timer');
setTimeout(() => console.log('next timer'), 1);
setTimeout(() => {
  setImmediate(() => {
    setImmediate(() => console.log('nested immediate, in the same phase'));
    fail('last immediate');
  });
}, 30);
setTimeout(() => process.nextTick(fail, 'tick'), 60);
setTimeout(() => console.log('timer after the tick'), 60);
const end = Date.now() + 3;
while (Date.now() < end);
