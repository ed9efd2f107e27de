// CSS animations: their values while paused at a known time, and their events.
document.head.insertAdjacentHTML('beforeend', `<style>
  @keyframes grow { from { width: 100px } 50% { width: 300px; animation-timing-function: steps(2) } to { width: 500px; opacity: 0 } }
  @keyframes tint { to { color: rgb(200, 0, 0); margin-left: 2em; transform: translateX(40px) } }
  .named { animation-name: tint }
</style>`);
const make = (css, className = '') => document.body.appendChild(Object.assign(document.createElement('div'), { style: css, className }));
for (const css of [
  'animation: grow 1s linear -250ms paused', 'animation: paused -0s grow 1s linear', 'animation: grow 1s linear -800ms paused', 'animation: grow 1s linear -250ms reverse paused',
  'animation: grow 1s linear -1250ms 2 alternate paused', 'animation: grow 1s 1s paused; width: 7px', 'animation: grow 1s 1s backwards paused', 'animation: grow 1s -2s forwards paused',
  'animation: grow 1s linear -2s 1.25 both paused', 'animation: grow 1s linear -250ms paused, tint 1s linear -500ms paused; color: rgb(0, 0, 100); font-size: 10px',
  '--time: 2s; animation: grow var(--time) linear -500ms paused', 'animation: grow 1s linear -250ms paused; animation-duration: 500ms', 'animation: nothing 1s; width: 7px',
]) {
  const style = getComputedStyle(make(`width: 50px; color: black; ${css}`));
  console.log(css, '->', style.width, style.opacity, style.color, style.marginLeft, style.transform);
}
const wait = (ms) => new Promise((done) => setTimeout(done, ms));
async function events(css, then = () => {}) {
  const element = make(css), heard = [];
  for (const type of ['start', 'iteration', 'end', 'cancel']) {
    element.addEventListener(`animation${type}`, (e) => heard.push(`${type} ${e.animationName}${type === 'cancel' ? '' : ` ${e.elapsedTime.toFixed(2)}`}`));
  }
  await wait(200);
  then(element);
  await wait(900);
  return `${css}: ${heard.join(', ')}`;
}
Promise.all([
  events('animation: tint 300ms 2'), events('animation: tint 0s'), events('animation: tint 300ms -100ms'), events('animation: tint 9s', (e) => { e.style.display = 'none'; }),
  events('animation: tint 9s', (e) => { e.style.animation = 'grow 50ms'; }), events('animation: tint 50ms paused', (e) => { e.style.animationPlayState = 'running'; }),
  events('animation: tint 20ms', (e) => { e.style.animation = 'none'; e.offsetWidth; e.style.animation = 'tint 20ms'; }), events('animation: tint 20ms', (e) => document.body.append(e)),
  events('animation: tint 20ms; transition: all 9s', (e) => console.log('no transition follows:', getComputedStyle(e).marginLeft)),
]).then((lines) => console.log(lines.join('\n')));
