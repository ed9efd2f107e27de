// The built-in demo, for a real browser. All three boxes follow one path, so any difference
// between them is the event loop's doing. The colours are the window's theme.
const ROUND_TRIP_MS = 2000;

document.body.innerHTML = `
<style>
  body { margin: 0; height: 100vh; display: grid; grid-template-rows: 1fr 1fr 1fr auto;
         overflow: hidden; font: 15px Inter, sans-serif; user-select: none }
  .lane { display: grid; grid-template-rows: 23px minmax(8px, 44px); padding-bottom: 8px; min-height: 0 }
  .track { background: var(--well); border-radius: 6px; padding: 2px }
  .box { width: 40px; height: 100%; border-radius: 7px; will-change: transform }
  #frame-box { background: var(--rendering) }
  #timer-box { background: var(--task) }
  #css-box { background: var(--good) }
  footer { display: flex; gap: 12px; height: clamp(26px, 16vh, 44px) }
  footer > * { font: inherit; border: 0; border-radius: 8px; color: var(--text); min-width: 0 }
  #button { width: 156px; background: var(--control); font-weight: bold }
  #field { flex: 1; padding: 0 12px; background: var(--well); box-shadow: inset 0 0 0 1px var(--rule);
           outline-offset: -2px }
  #handle { width: 76px; display: grid; place-items: center; background: var(--input);
            color: var(--on-fill); font-weight: bold }
</style>
<div class="lane">requestAnimationFrame<div class="track"><div class="box" id="frame-box"></div></div></div>
<div class="lane">setTimeout(…, 16)<div class="track"><div class="box" id="timer-box"></div></div></div>
<div class="lane">CSS transform, on the compositor<div class="track"><div class="box" id="css-box"></div></div></div>
<footer><button id="button">Click me</button><input id="field" placeholder="Type here"><div id="handle">Drag</div></footer>`;

const [frameBox, timerBox, cssBox, button, handle] =
  ['frame-box', 'timer-box', 'css-box', 'button', 'handle'].map((id) => document.getElementById(id));
const shifted = (share) => `translateX(calc((100vw - 44px) * ${share}))`;

function place(box, time) {
  box.style.transform = shifted(1 - Math.abs(2 * (time % ROUND_TRIP_MS) / ROUND_TRIP_MS - 1));
}

function animate(time) {
  place(frameBox, time);
  requestAnimationFrame(animate);
}

function moveBox() {
  place(timerBox, performance.now());
  setTimeout(moveBox, 16);
}

requestAnimationFrame(animate);
moveBox();
cssBox.animate({ transform: [0, 1, 0].map(shifted) }, { duration: ROUND_TRIP_MS, iterations: Infinity }).startTime = 0;

let clicks = 0;
button.onclick = function countClick() {
  button.textContent = `Clicked ${++clicks} time${clicks === 1 ? '' : 's'}`;
};

let [x, y] = [0, 0];
handle.onpointerdown = (press) => {
  const [gripX, gripY] = [press.clientX - x, press.clientY - y];
  handle.setPointerCapture(press.pointerId);
  handle.onpointermove = function drag({ clientX, clientY }) {
    x = Math.min(0, Math.max(clientX - gripX, -handle.offsetLeft));
    y = Math.min(0, Math.max(clientY - gripY, -handle.offsetTop));
    handle.style.translate = `${x}px ${y}px`;
  };
};
handle.onlostpointercapture = () => { handle.onpointermove = null; };
