// Stands in for Node, and sends what the probe might, with seeded damage.
const { writeSync } = require('fs');

let seed = 1;
const random = (count) => (seed = seed * 48271 % 2147483647) % count;
const odd = [null, -1, 0, 1, 16, 17, 1e9, 1e300, -1e300, 0.5, '', 'x'.repeat(300), '\u001b[2J', [], {}, [[]], true];
const pick = (list) => list[random(list.length)];
const frame = (functionName) => ({ functionName, url: 'file:///a.js', scriptId: '3', lineNumber: 1, columnNumber: 1 });

const messages = [
  (time) => ({ type: 'marks', thread: pick([0, 0, random(18)]),
    marks: Array.from({ length: 20 }, (_, i) => [random(11), time + i * 10, random(9), random(4), random(5)]).flat() }),
  (time) => ({ type: 'profile', profile: { startTime: time, samples: [2, 3, 1], timeDeltas: [10, 20, 30],
    nodes: [{ id: 1, callFrame: frame('(root)'), children: [2] }, { id: 2, callFrame: frame('a'), children: [3] }, { id: 3, callFrame: frame('b') }] } }),
  () => ({ type: pick(['listening', 'closed']), host: '127.0.0.1', port: random(30), tls: false }),
  () => ({ type: pick(['files', 'flushed', 'child', 'ready']), files: ['absent.js'] }),
];

function damaged(value) {
  if (random(40) === 0) return pick(odd);
  if (Array.isArray(value)) return value.map(damaged);
  return typeof value === 'object' ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, damaged(each)])) : value;
}

const tasks = [['', 'poll'], ['script', 'script'], ['setTimeout', 'timers'], 5];
writeSync(4, `${JSON.stringify({ type: 'ready', version: '24.0.0', tasks, sample_us: 2000 })}\n`);
require('fs').readSync(3, Buffer.alloc(1));
for (let count = 0; count < 5000; count++) {
  const line = JSON.stringify(damaged(pick(messages)(count * 100)));
  writeSync(4, `${random(20) === 0 ? line.slice(0, random(line.length)) : line}\n`);
}
