// Seeded random values under random options. Only a digest of each hundred is printed.
const { inspect } = require('util');
let seed = 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const pick = (...choices) => choices[below(choices.length)];
const word = () => pick('a', 'key', 'some text', "it's", 'x\ny', '日本').repeat(pick(1, 1, 1, 2, 9));
const many = (depth) => Array.from({ length: pick(0, 1, 2, 3, 7, depth ? 4 : 130) }, () => value(depth - 1));
class Point {}
function value(depth) {
  if (depth < 0 || below(4) === 0) return pick(below(10), below(1e6) / 8, word(), null, true, 7n, Point);
  const items = many(depth);
  const pairs = items.map((item, i) => [word() + i, item]);
  const made = pick(items, items, items.map(() => below(5000)), new Set(items), new Map(pairs),
    Object.fromEntries(pairs), Object.assign(new Point(), Object.fromEntries(pairs)),
    Promise.resolve(items), new Int16Array(items.length * 3));
  if (below(9) === 0) delete items[below(items.length + 1)];
  if (below(12) === 0) made.self = made;
  return made;
}
for (let round = 0; round < 4; round++) {
  let digest = 0;
  for (let i = 0; i < 100; i++) {
    const text = inspect(value(below(4)), pick({}, {}, { depth: below(5) }, { compact: below(5) },
      { compact: true }, { breakLength: below(150) }, { maxArrayLength: below(9) }, { sorted: true }));
    for (let at = 0; at < text.length; at++) digest = (digest * 31 + text.charCodeAt(at)) | 0;
  }
  console.log(digest);
}
