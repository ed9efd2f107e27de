// A transition starts from the style that was last computed, not from the last one that was set.
// @chromium-only
const frame = () => new Promise(requestAnimationFrame);
const shift = (el) => el.getBoundingClientRect().x - 8;
const ways = {
  'at once': (go) => go(),
  'in a microtask': (go) => queueMicrotask(go),
  'in the next frame': (go) => requestAnimationFrame(go),
  'in the frame after': (go) => requestAnimationFrame(() => requestAnimationFrame(go)),
  'after getComputedStyle alone': (go, el) => { getComputedStyle(el); go(); },
  'after reading its transform': (go, el) => { getComputedStyle(el).transform; go(); },
  'after reading its colour': (go, el) => { getComputedStyle(el).color; go(); },
  'after offsetWidth': (go, el) => { el.offsetWidth; go(); },
};
// With a long delay, a transition holds its first value.
const slow = 'transform 1s 100s';

(async () => {
  for (const [name, way] of Object.entries(ways)) {
    const el = box.appendChild(document.createElement('div'));
    await frame();
    await new Promise((done) => setTimeout(done));
    el.style.transform = 'translateX(1000px)';
    await new Promise((done) => way(() => {
      el.style.transition = slow;
      el.style.transform = 'translateX(500px)';
      done();
    }, el));
    await frame();
    console.log(name, 'starts from', shift(el));
  }
  const fresh = (change) => {
    const el = box.appendChild(document.createElement('div'));
    el.style.transition = slow;
    change(el);
    el.style.transform = 'translateX(500px)';
    return shift(el);
  };
  console.log('new', fresh(() => {}));
  console.log('measured', fresh((el) => el.offsetWidth));
  console.log('moved', fresh((el) => { el.offsetWidth; box.append(el); }));
  console.log('shown', fresh((el) => { el.hidden = true; el.offsetWidth; el.hidden = false; }));
  console.log('parent shown', fresh((el) => { box.hidden = true; el.offsetWidth; box.hidden = false; }));
  box.textContent = '';
})();
