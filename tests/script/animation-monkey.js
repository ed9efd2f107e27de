// Random @keyframes, `animation` values, playback, observers and requests. It expects SEED.
let seed = SEED;
const below = (count) => (seed = (seed * 1103515245 + 12345) % 2147483648) % 1000003 % count;
const pick = (...choices) => choices[below(choices.length)];
const some = (make, glue, most = 5) => Array.from({ length: below(most) }, make).join(glue);
const word = () => pick('a', 'b', '0s', '20ms', '-5ms', '1e9s', '0', '1.5', 'infinite', 'alternate', 'both', 'paused', 'steps(2)', 'var(--x)', ',', '(', 'none', '"a"');
const declaration = () => pick('width: 9em', 'width: auto', 'opacity: 0', 'display: none', 'transform: rotate(1turn) scale(0)', 'transform: none',
  'color: inherit', 'margin: 1% var(--y)', 'font-size: 1e9px', 'border: 3px solid', 'animation-timing-function: steps(1)', 'position: fixed', '{', ':');
const frame = () => `${some(() => pick('from', 'to', '50%', '-1%', '', '0'), ',')} { ${some(declaration, ';')} }`;
const number = () => pick(0, 1, -1, 30, 1e300, Infinity, NaN, 0.5);
const sheet = document.head.appendChild(document.createElement('style'));
const elements = Array.from({ length: 4 }, () => box.appendChild(document.createElement('p')));
const element = () => pick(...elements);
let animation = element().animate([], 1);
const request = new XMLHttpRequest();
const observer = new IntersectionObserver(() => step(), { threshold: [0, 1] });
const steps = [
  () => { sheet.textContent = some(() => `@keyframes ${pick('a', 'b', '')} { ${some(frame, ' ')} }`, ' ') + some(() => `p { animation: ${some(word, ' ')} }`, ' ', 2); },
  () => element().style.setProperty(pick('animation', 'animation-name', 'animation-duration', 'animation-iteration-count', 'transition', '--x'), some(word, ' ', 7)),
  () => { animation = element().animate({ [pick('opacity', 'width', 'transform')]: [pick(0, '1px', 'scale(2)'), pick(1, 'none', 'auto')] },
    { duration: number(), iterations: number(), delay: number(), fill: pick('both', 'none') }); animation.onfinish = animation.oncancel = step; },
  () => animation[pick('play', 'pause', 'finish', 'cancel', 'reverse')](),
  () => { animation[pick('currentTime', 'playbackRate')] = number(); },
  () => pick(box, element()).append(element()),
  () => element().remove(),
  () => element().offsetWidth,
  () => observer[pick('observe', 'unobserve', 'disconnect', 'takeRecords')](element()),
  () => request.open('GET', pick('data:,a', 'data:', 'data:,'), below(4) > 0),
  () => request[pick('send', 'abort', 'getAllResponseHeaders')](),
];
let budget = 1500;
function step() {
  try { if (budget-- > 0) pick(...steps)(); } catch {}
}
request.onreadystatechange = box.onanimationstart = box.onanimationend = box.onanimationcancel = step;
(function round() {
  for (let i = 0; i < 20; i++) step();
  if (budget > 0) requestAnimationFrame(round);
  else console.log('survived');
})();
