// Four threads, so the fifth job waits.
const { pbkdf2 } = require('node:crypto');

for (let job = 1; job <= 5; job++) {
  pbkdf2('a', 'b', 6e5, 32, 'sha256', () => {
    const ms = Math.round(performance.now());
    console.log(`job ${job} done at ${ms} ms`);
  });
}
