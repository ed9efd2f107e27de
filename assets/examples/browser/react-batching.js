// React renders once for three updates, in a microtask. Needs npm install react react-dom.
function Counter() {
  const [count, setCount] = React.useState(0);
  console.log('render', count);

  function addThree() {
    setCount((n) => n + 1);
    setCount((n) => n + 1);
    setCount((n) => n + 1);
    console.log('handler sees', add.textContent);
    queueMicrotask(() => console.log('microtask sees', add.textContent));
  }
  return React.createElement('button', { id: 'add', onClick: addThree }, `Count: ${count}`);
}

function start() {
  ReactDOM.createRoot(outer).render(React.createElement(Counter));
  setTimeout(() => add.click(), 200);
}

const [React, ReactDOM] = await Promise.all([import('react'), import('react-dom/client')]).catch(() => []);
if (React) start();
else console.error(box.textContent = 'This example needs React. Run "npm install react react-dom", and start looplab in that folder.');
