// The small things that scripts lean on.
const util = require('node:util');
const path = require('node:path');
const crypto = require('node:crypto');
console.log(util.format('%s:%d', 'a', 1, {}), util.inspect('text'), util.inspect({ a: { b: {} } }, false, 0));
util.inspect.defaultOptions.depth = 0;
console.log({ a: { b: 1 } }, util.isDeepStrictEqual([1], ['1']), util.types.isPromise(Promise.resolve()));
util.promisify((a, b, done) => setImmediate(done, null, a + b))(1, 2).then(console.log);
util.promisify((done) => done(new Error('refused')))().catch((error) => console.log(error.message));
util.callbackify(async (n) => n + 1)(1, (error, value) => console.log(error, value));
for (const name of ['', '.', '/', '/a/b/../c.tar.gz', 'a//b/', '../../x', '/..', '.hidden', 'a/..', 'file.']) {
  console.log(JSON.stringify([path.normalize(name), path.dirname(name), path.basename(name, '.gz'), path.extname(name),
    path.join('x', name, 'y'), path.resolve('/r/s', name), path.relative('/r/t', path.resolve('/r/s', name))]));
}
console.log(crypto.createHash('sha256').update('a').update('62', 'hex').digest('hex'), crypto.hash('md5', 'a'));
console.log(crypto.createHmac('sha1', 'key').update('a').digest('base64'), crypto.randomBytes(5).length, crypto.randomUUID().length);
console.log(crypto.pbkdf2Sync('', Buffer.from('salt'), 1001, 70, 'sha512').toString('hex'));
try { crypto.pbkdf2Sync('a', 'b', 0, 1, 'sha1'); } catch (error) { console.log(error.message); }
const started = process.hrtime();
console.log(process.hrtime(started)[0], typeof process.hrtime.bigint(), global === globalThis, require('os').cpus().length > 0);
