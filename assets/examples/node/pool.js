// The asynchronous call runs on a pool of four threads, so the fifth waits.
const { pbkdf2 } = require('node:crypto');

for (let job = 1; job <= 5; job++) {
  pbkdf2('secret', 'salt', 600000, 32, 'sha256', function hashed() {
    console.log(`job ${job} done at`, Math.round(performance.now()), 'ms');
  });
}
