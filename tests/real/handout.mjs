// Opens handouts in real Chromium, as a student would: on a laptop, on a phone, and to print.
//   node handout.mjs TALK.html SCRIPT.html TOUR.html
// With $SHOTS set to a folder, it saves pictures there along the way.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../peers/chromium.mjs';

const [talk, script, tour] = process.argv.slice(2).map((file) => pathToFileURL(file).href);
const browser = await launchChromium({ pipe: true });
const page = await browser.newPage();
const problems = [];
page.on('pageerror', (error) => problems.push(error.message));
page.on('console', (message) => problems.push(message.text()));
page.on('dialog', (dialog) => problems.push('a dialog') && dialog.dismiss());
page.on('request', (request) => /^(data|file):/.test(request.url()) || problems.push(request.url()));

const shown = () => page.$eval('section.shown', (slide) => slide.id);
const visibleText = () => page.$eval('main', (main) => main.innerText);
const pictureText = () => page.$eval('section.shown .picture', (picture) => picture.textContent);
const shoot = (name) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });
const countPages = async () => Buffer.from(await page.pdf({ preferCSSPageSize: true })).toString('latin1').match(/\/Type \/Page\b/g).length;

async function open(address, id = 'stop-1') {
  await page.goto(address);
  await page.waitForSelector(`#${id}.shown`);
}

async function swipe(from, to) {
  await page.touchscreen.touchStart(from, 150);
  await page.touchscreen.touchMove(to, 160);
  await page.touchscreen.touchEnd();
}

try {
  await page.setViewport({ width: 1280, height: 720 });
  await open(talk);
  const hostile = '</title></script><img src=x onerror=alert(1)> &amp; "é"';
  assert.equal(await page.title(), hostile);
  assert.ok((await pictureText()).includes('onerror=alert(1)>'));
  assert.ok((await visibleText()).includes(hostile));
  assert.ok(await page.$eval('section.shown image', (image) => image.getAttribute('href').startsWith('data:image/')));
  assert.ok(await page.evaluate(() => document.fonts.ready.then(() => [...document.fonts].some((font) => font.status === 'loaded'))));
  await shoot('title');

  // A freeze is motion: it passes through the blocked state, and ends after it.
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('PageDown');
  assert.equal(await shown(), 'stop-2-2');
  assert.ok(page.url().endsWith('#stop-2-2'));
  await shoot('freeze');
  // On a clock of the test's own, since a busy machine would skip frames.
  const blocked = await page.evaluate(() => {
    const real = { now: performance.now, requestAnimationFrame };
    let now = 0, next;
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => { next = callback; };
    document.getElementById('again').click();
    let seen = '';
    for (let tick; (tick = next); now += 100) {
      next = undefined;
      tick();
      seen += Number(document.querySelector('section.shown .picture').textContent.includes('Main thread blocked'));
    }
    performance.now = real.now;
    window.requestAnimationFrame = real.requestAnimationFrame;
    return seen;
  });
  assert.match(blocked, /^0+1{14,15}0+$/);
  assert.match(await visibleText(), /Myth: It is fast\s+Fact: It is slow/);

  // A quiz keeps its answer until it is answered, or given up.
  await page.click('#next');
  assert.doesNotMatch(await visibleText(), /The answer is/);
  assert.doesNotMatch(JSON.stringify(await page.accessibility.snapshot()), /The answer is/);
  await shoot('quiz');
  await page.click('section.shown .choice:not(.correct)');
  assert.match(await visibleText(), /Not quite\. The answer is \d/);
  assert.match(await page.$eval('section.shown .correct', (choice) => choice.textContent), /first.*second.*<b>third/);
  await shoot('quiz-answered');

  // A screen reader gets the stop's words when it comes, and the picture's on request.
  await page.keyboard.press('ArrowRight');
  assert.match(await page.$eval('#spoken', (spoken) => spoken.textContent), /^Stop 4 .*By task/s);
  await page.click('section.shown summary');
  assert.match(JSON.stringify(await page.accessibility.snapshot()), /Call stack/);
  await page.click('article.shown > details summary');
  await page.click('article.shown .copy');
  assert.equal(await page.evaluate(() => getSelection().anchorNode.textContent), process.env.SOURCE);
  await page.keyboard.press('Home');
  assert.equal(await shown(), 'stop-1');
  assert.equal(await countPages(), 4);

  await page.setViewport({ width: 390, height: 844, isMobile: true, hasTouch: true, deviceScaleFactor: 2 });
  await open(`${talk}#stop-4`, 'stop-4');
  await swipe(300, 80);
  await page.waitForSelector('#stop-4-2.shown');
  await shoot('phone');
  await swipe(80, 300);
  await page.waitForSelector('#stop-4.shown');
  await page.tap('section.shown .picture');
  assert.equal(await page.$eval('section.shown svg', (svg) => svg.clientWidth), 1000);
  await page.tap('#contents summary');
  await shoot('phone-contents');
  await page.tap('nav a[href="#stop-3"]');
  await page.waitForSelector('#stop-3.shown');
  await shoot('phone-quiz');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

  // A script alone has a slide, and a page, for each step.
  await page.setViewport({ width: 1280, height: 720 });
  await open(script);
  const steps = Number(/step 1 of (\d+)/.exec(await pictureText())[1]);
  await page.keyboard.press('End');
  assert.ok((await pictureText()).includes(`step ${steps} of ${steps}`));
  await shoot('steps');
  assert.equal(await countPages(), steps);

  // A seeded monkey always finds one slide on show, with its picture or its question.
  await open(`${tour}#no-such-stop`);
  const blank = await page.evaluate(() => {
    let seed = 1;
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const keys = ['ArrowRight', 'ArrowRight', 'ArrowRight', 'PageDown', 'ArrowLeft', '1', '4', '9', 'End', 'Home', 'x'];
    for (let round = 0; round < 200; round++) {
      if (round % 4) dispatchEvent(new KeyboardEvent('keydown', { key: pick(round < 150 ? keys.slice(0, 8) : keys) }));
      else pick(document.querySelectorAll('footer button, .shown summary, section.shown :is(.choice, .picture)')).click();
      if (document.querySelectorAll('section.shown :is(svg, .quiz)').length !== 1) return location.hash;
    }
  });
  assert.equal(blank, undefined);
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
