// Each specifier as require() and import() take it, from a package with "exports" and "imports".
const required = require('./files/app/load.js');
(async () => {
  const { load, resolve } = await import('./files/app/load.mjs');
  const attempt = async (action) => { try { return await action(); } catch (error) { return `${error.name} ${error.code}`; } };
  for (const specifier of ['dual', 'dual/', 'dual/legacy.js', 'dual/package.json', 'dual/all/legacy', 'dual/all/legacy.js', 'dual/all/secret',
    'dual/all/../x', 'dual/all/a%2Fb', 'dual/list', 'dual/out', 'dual/gone', 'dual/sync', '@scope/old', '@scope/old/lib', '@scope/old/lib/index',
    '@scope/old/lib/index.js', '@scope', 'mixed', 'broken', 'absent', 'app', 'app/self', '#own', '#dep', '#lib/own', '#no', '#up', '#', '#other',
    './own', './own.js/', './my mod.js', './my%20mod.js', './own.js?v=2', './node_modules', '../lines.txt?', 'https://example.com/a.js', 'node:absent']) {
    console.log(specifier, '|', await attempt(() => required(specifier)), '|', await attempt(async () => (await load(specifier)).default));
  }
  console.log((await load('#fs')).default === require('fs'));
  await load('typed');
  for (const suffix of ['', '?v=2', '?v=2', '#part', '']) console.log((await load('./counted.mjs' + suffix)).default);
  console.log(resolve('dual').split('/').slice(-2), resolve('./absent.js').split('/').slice(-2), resolve('fs'));
})();
