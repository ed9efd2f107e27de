// What a transition shows on its way. A negative delay into a very long one stands for a moment.
// @chromium-only
const round = (text) => text.replace(/-?\d*\.\d+(e-\d+)?/g, (n) => Math.round(n * 10) / 10 + 0);
function at(share, property, from, to, easing = 'linear') {
  const el = box.appendChild(document.createElement('div'));
  el.style = 'position: relative; width: 200px; height: 100px; border: solid';
  el.style.setProperty(property, from);
  el.offsetWidth;
  el.style.transition = `${property} 100000s ${easing} ${-share * 100000}s`;
  el.style.setProperty(property, to);
  console.log(property, from, '>', to, easing, round(getComputedStyle(el).getPropertyValue(property)));
  el.remove();
}
box.style.width = '400px';
for (const easing of ['linear', 'ease', 'ease-in', 'ease-out', 'ease-in-out', 'cubic-bezier(.3, -1, .7, 2)',
  'steps(4)', 'steps(4, start)', 'steps(4, jump-none)', 'steps(4, jump-both)', 'step-start', 'step-end']) {
  at(0.3, 'left', '0px', '100px', easing);
}
at(0.25, 'width', '100px', '75%');
at(0.25, 'height', 'auto', '40px');
at(0.2, 'padding-top', '0px', '40px', 'cubic-bezier(.3, -2, .7, 1)');
at(0.25, 'margin', '0px', '8px 16px');
at(0.25, 'border-width', '1px', '9px');
at(0.25, 'border-radius', '0px', '20px');
at(0.25, 'font-size', '10px', '30px');
at(0.25, 'line-height', '1', '2');
at(0.3, 'z-index', '0', '9');
at(0.4, 'opacity', '1', '0');
at(0.25, 'visibility', 'visible', 'hidden');
at(0.25, 'visibility', 'hidden', 'visible');
at(0.2, 'color', 'red', 'blue');
at(0.2, 'background-color', 'transparent', 'teal');
at(0.2, 'border-color', 'currentcolor', 'white');
at(0.25, 'transform-origin', '0 0', '100% 40px');
for (const [from, to] of [
  ['none', 'translateX(100px)'], ['translateX(100%)', 'translateY(40px)'], ['scale(3)', 'none'],
  ['rotate(0)', 'rotate(480deg)'], ['rotate(1turn)', 'rotate(0) translate(40px)'],
  ['translateX(80px) rotate(90deg)', 'translateX(0) scale(2)'], ['rotate(170deg)', 'scale(1) rotate(-170deg)'],
  ['scaleX(-1)', 'translate(50%)'], ['matrix(1, 0, 1, 1, 0, 0)', 'matrix(2, 0, 0, 2, 8, 8)'],
  ['scale(0)', 'translateX(40px)'],
]) at(0.25, 'transform', from, to);

for (const text of ['opacity .5s', 'all 200ms ease-in 1s, top 1s', '1s', 'none', 'LEFT 1S 0s EASE', 'ease-out 1s top -1s',
  'left 1', 'left 1s 1s 1s', 'none 1s, top 1s', 'top 1s cubic-bezier(2,0,0,1)', 'top 1s cubic-bezier(.1,0,0,1)',
  'top 1s steps(2,end)', 'top 1s,']) {
  box.style.transition = '';
  box.style.transition = text;
  const computed = getComputedStyle(box);
  console.log(`${text} | ${box.style.transition} | ${box.style.transitionDuration} | ${computed.transition} |`,
    computed.transitionProperty, '|', computed.transitionDuration, '|', computed.transitionTimingFunction);
}
