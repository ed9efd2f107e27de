// A read stream's events, with characters cut in two by the chunks, and then through gzip and back.
const fs = require('node:fs');
const zlib = require('node:zlib');
const { pipeline } = require('node:stream/promises');
const file = `${__dirname}/files/lines.txt`;
const stream = fs.createReadStream(file, { encoding: 'utf8', highWaterMark: 9 });
for (const event of ['open', 'ready', 'end', 'close']) stream.on(event, () => console.log(event, stream.bytesRead));
stream.on('data', (chunk) => console.log(JSON.stringify(chunk)));
stream.on('close', async () => {
  for await (const chunk of fs.createReadStream(file, { start: 6, end: 9 })) console.log(chunk);
  await pipeline(fs.createReadStream(`${file}.absent`), zlib.createGzip()).catch((error) => console.log(error.code));
  await pipeline(fs.createReadStream(file), zlib.createGzip(), zlib.createGunzip(), async function* (source) {
    for await (const chunk of source) yield `${chunk}`.toUpperCase();
  }, async (source) => {
    for await (const text of source) process.stdout.write(text);
  });
  console.log('piped');
});
