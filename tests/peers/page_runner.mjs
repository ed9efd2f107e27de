// Runs a page from a folder, in Chromium or in looplab, and gives what it logs.
// A comment "<!-- @click ID MS -->" or "<!-- @key KEY MS -->" in it stands for real input.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css' };

const inputsOf = (file) => [...readFileSync(file, 'utf8').matchAll(/<!-- @(click|key) (\S+) (\d+) -->/g)]
  .map(([, kind, target, at]) => ({ kind, target, at: Number(at) }));

export function runInLooplab(looplab, file) {
  const input = inputsOf(file).flatMap(({ kind, target, at }) => ['--at', `${at}ms:${kind}=${target}`]);
  const result = spawnSync(looplab, ['run', ...input, file], { encoding: 'utf8' });
  if (result.error) throw result.error;
  return result;
}

// Runs in the page, before its own scripts.
function recordLines() {
  const lines = (globalThis.recordedLines = []);
  console.log = (...args) => void lines.push(`${args.map(String).join(' ')}\n`);
}

export async function openChromium() {
  const { launchChromium } = await import('./chromium.mjs');
  let folder;
  const server = createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, 'http://localhost').pathname);
    try {
      const body = readFileSync(file);
      const type = `${TYPES[path.extname(file)] ?? 'text/plain'}; charset=utf-8`;
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(recordLines);
  const lines = () => page.evaluate(() => recordedLines);
  return {
    name: await browser.version(),
    // After the last input, it waits up to `patience` ms for as many lines as are expected.
    async run(file, { expected = Infinity, patience = 700 } = {}) {
      folder = path.dirname(path.resolve(file));
      await page.goto(`http://127.0.0.1:${server.address().port}/${path.basename(file)}`);
      let last = 0;
      for (const { kind, target, at } of inputsOf(file)) {
        await sleep(at - last);
        await (kind === 'click' ? page.click(`#${target}`) : page.keyboard.press(target));
        last = at;
      }
      for (const end = Date.now() + patience; Date.now() < end && (await lines()).length < expected;) await sleep(10);
      await sleep(15);
      return (await lines()).join('');
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
