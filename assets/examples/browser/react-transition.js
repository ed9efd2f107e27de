// startTransition cuts one long render into 5 ms tasks. Needs npm install react react-dom.
function SlowRow({ round }) {
  for (const end = performance.now() + 2; performance.now() < end;);
  return `${round} `;
}

function App() {
  const { createElement: h, startTransition, useEffect, useState } = React;
  const [round, setRound] = useState(0);
  useEffect(() => console.log('shown round', round), [round]);
  const next = () => setRound((n) => n + 1);
  return h('div', null,
    h('button', { id: 'atOnce', onClick: next }, 'At once'), ' ',
    h('button', { id: 'inSlices', onClick: () => startTransition(next) }, 'In a transition'),
    h('p', null, round > 0 && Array.from({ length: 150 }, (_, key) => h(SlowRow, { key, round }))));
}

function start() {
  ReactDOM.createRoot(outer).render(React.createElement(App));
  box.style.cssText = 'width: 30px; height: 30px; border-radius: 50%; background: var(--rendering)';
  requestAnimationFrame(function move(time) {
    box.style.marginLeft = `${200 + 200 * Math.sin(time / 400)}px`;
    requestAnimationFrame(move);
  });
  setTimeout(() => atOnce.click(), 500);
  setTimeout(() => inSlices.click(), 1300);
}

const [React, ReactDOM] = await Promise.all([import('react'), import('react-dom/client')]).catch(() => []);
if (React) start();
else console.error(box.textContent = 'This example needs React. Run "npm install react react-dom", and start looplab in that folder.');
