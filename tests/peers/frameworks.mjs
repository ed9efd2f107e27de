// Bundles each case of tests/cases/frameworks, in a development and a production build, and compares
// what looplab prints with what Chromium printed.
//
//   node frameworks.mjs LOOPLAB [WORD]     node frameworks.mjs --record [WORD]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { compile } from 'svelte/compiler';
import { openChromium, runInLooplab } from './page_runner.mjs';

// Debian 12's Node 18 has no import.meta.dirname.
const HERE = fileURLToPath(new URL('.', import.meta.url));
const RECORDED_RUNS = 3;
const CASES = path.join(HERE, '../cases/frameworks');
const ROWS = {
  'react-18': ['react.jsx'],
  'react-19': ['react.jsx', { react: 'react-19', 'react-dom': 'react-dom-19' }],
  preact: ['preact.js'],
  vue: ['vue.js'],
  'vue-transitions': ['vue-transitions.js'],
  svelte: ['svelte.js'],
  'jquery-3': ['jquery.js', { jquery: 'jquery-3' }],
  'jquery-4': ['jquery.js'],
  lit: ['lit.js'],
  'web-vitals': ['web-vitals.js'],
};
const PAGE = `<!doctype html>
<!-- @click go 600 --><!-- @click field 1000 --><!-- @key a 1100 -->
<div id="app"></div><script src="bundle.js"></script>`;

const svelte = (dev) => ({
  name: 'svelte',
  setup: (bundler) => bundler.onLoad({ filter: /\.svelte$/ }, ({ path: file }) => (
    { contents: compile(readFileSync(file, 'utf8'), { css: 'injected', dev, filename: 'Counter.svelte' }).js.code })),
});

function bundle(folder, [entry, alias], mode) {
  return build({
    entryPoints: [path.join(CASES, entry)], outfile: path.join(folder, 'bundle.js'), bundle: true, jsx: 'automatic',
    absWorkingDir: HERE, nodePaths: [path.join(HERE, 'node_modules')], alias,
    minify: mode === 'production', conditions: [mode], plugins: [svelte(mode === 'development')],
    define: { 'process.env.NODE_ENV': `"${mode}"`, __VUE_OPTIONS_API__: 'true', __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false' },
  });
}

const [looplab, word = ''] = process.argv.slice(2);
const chromium = looplab === '--record' ? await openChromium() : null;
const folder = mkdtempSync(path.join(tmpdir(), 'looplab-frameworks-'));
const page = path.join(folder, 'index.html');
writeFileSync(page, PAGE);
// The development builds greet with console.info, which the recording leaves out.
const withoutGreeting = (text) => text.replace(/^(.*Download the React DevTools.*)\n/m, '');

async function judge(name, mode) {
  const recording = path.join(CASES, `${name}.out`);
  if (!chromium) {
    const { stdout, stderr, status } = runInLooplab(looplab, page);
    if (process.env.VERBOSE) console.log(stderr);
    return status === 0 && withoutGreeting(stdout) === readFileSync(recording, 'utf8') ? '' : stdout + stderr;
  }
  const outputs = new Set(mode === 'production' ? [readFileSync(recording, 'utf8')] : []);
  for (let run = 0; run < RECORDED_RUNS; run++) outputs.add(await chromium.run(page, { patience: 1200 }));
  if (mode === 'development') writeFileSync(recording, [...outputs][0]);
  return outputs.size === 1 ? '' : `unstable\n${[...outputs].join('--\n')}`;
}

try {
  for (const [name, row] of Object.entries(ROWS).filter(([key]) => key.includes(word))) {
    for (const mode of ['development', 'production']) {
      await bundle(folder, row, mode);
      const problem = await judge(name, mode);
      console.log(problem ? `FAIL ${name}, ${mode}\n${problem}` : `ok   ${name}, ${mode}`);
      if (problem) process.exitCode = 1;
    }
  }
} finally {
  await chromium?.close();
  rmSync(folder, { recursive: true });
}
