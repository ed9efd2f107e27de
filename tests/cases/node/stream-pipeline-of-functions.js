// Generators in a pipeline are pulled one value at a time, and the last function gives its result.
const { Readable, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');

function* letters({ signal }) {
  try {
    for (const letter of 'abc') {
      console.log('made', letter, signal.aborted);
      yield letter;
    }
  } finally {
    console.log('closed', signal.aborted);
  }
}

async function* shout(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}

const slow = (error) => new Writable({
  highWaterMark: 1,
  write(chunk, _, done) {
    console.log('wrote', `${chunk}`);
    setImmediate(done, error);
  },
});

(async () => {
  await pipeline(letters, shout, slow());
  await pipeline(letters, slow(new Error('full'))).catch((error) => console.log(error.message));
  console.log(await pipeline(Readable.from(['x', 'y']), shout, async (source) => {
    let all = '';
    for await (const chunk of source) all += chunk;
    return all;
  }));
  const open = slow();
  await pipeline(['z'], open, { end: false });
  console.log('ended', open.writableEnded);
})();
