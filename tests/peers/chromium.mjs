// Starts a real browser, and runs scripts in it as the conformance cases expect to be run.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import puppeteer from 'puppeteer-core';

const PAGE = `<!doctype html><html><head><meta charset="utf-8"><link rel="icon" href="data:,"></head>
<body><div id="outer"><button id="button"></button></div><div id="box"></div></body></html>`;

export function which(...names) {
  const dirs = process.env.PATH.split(path.delimiter);
  const found = names.flatMap((name) => dirs.map((dir) => path.join(dir, name))).find(existsSync);
  if (!found) throw new Error(`none of ${names.join(', ')} is on PATH`);
  return found;
}

// Both browsers are kept off the network.
export function chromiumCommand() {
  const args = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync', '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  return [which('chromium', 'chromium-browser', 'google-chrome'), ...args];
}

// Puppeteer makes a fresh temporary profile.
export function launchChromium(options = {}) {
  const [executablePath, ...args] = chromiumCommand();
  return puppeteer.launch({ executablePath, args, ...options });
}

export function launchFirefox() {
  const off = ['toolkit.telemetry.enabled', 'toolkit.telemetry.unified', 'app.normandy.enabled',
    'datareporting.healthreport.uploadEnabled', 'datareporting.policy.dataSubmissionEnabled',
    'network.captive-portal-service.enabled', 'network.connectivity-service.enabled', 'dom.push.connection.enabled'];
  const extraPrefsFirefox = { ...Object.fromEntries(off.map((pref) => [pref, false])),
    'network.dns.disabled': true, 'network.proxy.type': 0 };
  return puppeteer.launch({ browser: 'firefox', executablePath: which('firefox-esr', 'firefox'), extraPrefsFirefox });
}

// Runs in the page. Once loading has settled, starts the case as a classic script in a task of its own.
async function startCase() {
  const lines = (globalThis.recordedLines = []);
  console.log = (...args) => void lines.push(args.map(String).join(' '));
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const script = Object.assign(document.createElement('script'), { src: '/case.js' });
  await new Promise((done) => { script.onload = done; document.head.append(script); });
}

// A tab that is served the cases' page from this machine. `start` loads it afresh and runs a script;
// it gives the result of `then(argument)`, which is called in the page as soon as the script has run.
export async function openTab(browser) {
  let served;
  const server = createServer((request, response) => {
    const [type, body] = request.url === '/case.js' ? ['text/javascript', served] : ['text/html', PAGE];
    response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const page = await browser.newPage();
  return {
    page,
    async start(source, then = () => {}, argument = null) {
      served = source;
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      return page.evaluate(`(${startCase})().then(() => (${then})(${JSON.stringify(argument)}))`);
    },
    output: () => page.evaluate(() => recordedLines.map((line) => `${line}\n`).join('')),
    async close() {
      await browser.close();
      server.close();
    },
  };
}
