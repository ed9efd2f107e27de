// Leaving a `for await` early waits until the generator's `finally` is done.
async function* lines() {
  try {
    yield 1;
    yield 2;
  } finally {
    await new Promise((resolve) => setTimeout(resolve));
    console.log('closed');
  }
}
async function first() {
  for await (const line of lines()) return line;
}
(async () => {
  for await (const line of lines()) break
  console.log('after break');
  console.log('after return', await first());
  try {
    for await (const line of lines()) throw new Error('body');
  } catch (error) {
    console.log('after throw', error.message);
  }
  outer: for (const round of [1, 2]) inner: for await (const line of lines()) {
    if (line === 1) continue inner;
    for await (const other of lines()) continue outer;
  }
  console.log('after labels');
  try {
    for await (const [notIterable] of lines()) console.log('never');
  } catch (error) {
    console.log('after a failed pattern', error.name);
  }
})();
