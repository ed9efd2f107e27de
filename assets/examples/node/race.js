// A zero timer and an immediate race.
setTimeout(() => console.log('timer'));
setImmediate(() => console.log('immediate'));
