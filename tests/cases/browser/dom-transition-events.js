// Transition events fire in a frame, before its callbacks.
// @chromium-only
const frame = () => new Promise(requestAnimationFrame);
const task = () => new Promise((done) => setTimeout(done));
const next = (el, type) => new Promise((done) => el.addEventListener(type, done, { once: true }));
// Chromium starts several in no fixed order.
let endsOnly = false;
let ended = 0;
for (const type of ['run', 'start', 'end', 'cancel']) {
  box.addEventListener(`transition${type}`, (e) => {
    if (endsOnly && type !== 'end') return;
    console.log(e.type, e.target.id, e.propertyName, type === 'cancel' ? '' : e.elapsedTime);
  });
}
async function begin(title, css) {
  console.log(`-- ${title}`);
  box.innerHTML = `<p id=a style="${css}"></p><p id=b style="${css}"></p>`;
  await frame();
  await task();
}
async function frames(count) {
  for (let i = 1; i <= count; i++) console.log('frame', i, await frame() > 0);
}

(async () => {
  await begin('found by the frame', 'width: 0; transition: width 100s');
  a.style.width = '9px';
  await frames(2);

  await begin('found by a forced layout', 'width: 0; transition: width 100s');
  a.style.width = '9px';
  a.offsetWidth;
  await frames(2);

  await begin('a new target', 'width: 0; transition: width 100s 100s');
  a.style.width = '9px';
  await next(a, 'transitionrun');
  await task();
  a.style.width = '20px';
  await frames(2);
  console.log('back where it is');
  await task();
  a.style.width = '0';
  await frames(2);

  await begin('stopped', 'width: 0; transition: width 100s');
  for (const [name, stop] of Object.entries({
    'none': () => { a.style.transition = 'none'; },
    'another property': () => { a.style.transition = 'height 1s'; },
    'no duration': () => { a.style.transitionDuration = '0s'; },
    'unset': () => { a.style.transition = ''; },
    'hidden': () => { a.hidden = true; },
    'moved': () => { box.append(a); },
  })) {
    box.innerHTML = '<p id=a style="width: 0; transition: width 100s 100s"></p>';
    a.offsetWidth;
    a.style.width = '9px';
    await next(a, 'transitionrun');
    await task();
    stop();
    console.log(name, getComputedStyle(a).width);
    await frames(1);
    await task();
  }

  await begin('over before a frame', 'width: 0; transition: width 100s');
  a.style.width = '9px';
  a.offsetWidth;
  a.style.transition = 'none';
  a.offsetWidth;
  await frames(2);

  await begin('a negative delay', 'width: 0; transition: width 1s -990ms');
  a.style.width = '9px';
  await next(box, 'transitionend');

  await begin('removed', 'width: 0; transition: width 100s');
  a.style.width = '9px';
  await next(box, 'transitionstart');
  a.ontransitioncancel = (e) => console.log(e.type, 'while detached');
  a.remove();
  await frames(2);

  endsOnly = true;
  await begin('several', 'width: 0; transition: all 30ms');
  for (const el of [b, a]) el.style.cssText += 'width: 9px; padding: 0 1px; color: red';
  const e = await next(b, 'transitionend');
  console.log(e.constructor.name, e.bubbles, e.cancelable, e.isTrusted, `"${e.pseudoElement}"`, b.offsetWidth);
  await frames(1);

  await begin('ends within one frame', 'width: 0; height: 0; transition: width 21ms, height 22ms');
  b.style.transitionDuration = '20ms';
  a.style.width = a.style.height = b.style.width = '9px';
  for (const el of [a, b]) el.ontransitionend = () => ended++;
  while (ended < 3) await frame();

  await begin('inherited', 'color: red; transition: color 20ms');
  a.innerHTML = '<i id=i><b id=own style="transition: color 150ms"></b></i>';
  a.offsetWidth;
  a.style.color = 'blue';
  while ((await next(box, 'transitionend')).target !== own);
  await frames(2);

  await begin('what cannot move', 'transition: all 20ms');
  a.style.cssText += 'height: 9px; display: flex; text-align: right';
  b.style.cssText += 'border-radius: 2px';
  await next(box, 'transitionend');
})();
