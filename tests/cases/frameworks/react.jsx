// Batching, effects, a transition and controlled fields.
import { Suspense, lazy, startTransition, useEffect, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const Late = lazy(async () => ({ default: () => <i>late</i> }));

function App() {
  const [count, setCount] = useState(0);
  const [rows, setRows] = useState(1);
  const [text, setText] = useState('');
  console.log('render', count, rows, text);
  useLayoutEffect(() => console.log('layout effect', count), [count]);
  useEffect(() => console.log('effect', count, document.getElementById('choice').value), [count]);
  function click() {
    queueMicrotask(() => console.log('microtask before', document.getElementById('go').textContent));
    setCount((n) => n + 1);
    setCount((n) => n + 1);
    startTransition(() => setRows(3));
    queueMicrotask(() => console.log('microtask after', document.getElementById('go').textContent));
    setTimeout(() => {
      flushSync(() => setCount(5));
      console.log(document.querySelector('ul').outerHTML, document.querySelector('svg').outerHTML);
    }, 60);
  }
  return <main style={{ padding: 4 }}>
    <button id="go" onClick={click}>{count}</button>
    <input id="field" value={text} onChange={(event) => setText(event.target.value.toUpperCase())} />
    <select id="choice" value={count ? 'b' : 'a'} onChange={() => {}}><option>a</option><option>b</option></select>
    <textarea defaultValue="note" /><input type="checkbox" checked={count > 0} readOnly />
    <svg viewBox="0 0 1 1"><path d="M0 0" strokeWidth={2} /></svg>
    <ul>{Array.from({ length: rows }, (_, i) => <li key={i} className="row">{i}</li>)}</ul>
    <Suspense fallback="…"><Late /></Suspense>
  </main>;
}
createRoot(document.getElementById('app')).render(<App />);
console.log('script');
