// Rendering in a microtask, and effects after the frame.
import { h, render } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

function App() {
  const [count, setCount] = useState(0);
  const [text, setText] = useState('');
  console.log('render', count, text);
  useLayoutEffect(() => console.log('layout effect', count), [count]);
  useEffect(() => console.log('effect', count, app.innerHTML), [count]);
  const onClick = () => {
    setCount(count + 1);
    console.log('handler', go.textContent);
    Promise.resolve().then(() => console.log('microtask', go.textContent));
  };
  return h('main', { style: { padding: '4px' } }, h('button', { id: 'go', onClick }, count),
    h('input', { id: 'field', onInput: (event) => setText(event.target.value) }),
    h('svg', { viewBox: '0 0 1 1' }, h('path', { d: 'M0 0' })));
}
render(h(App), app);
console.log('script');
