// A Timeout keeps its function and arguments after it has run, and survives what its callback does.
let runs = 0;
const once = setTimeout(function (word, box) {
  console.log('run', ++runs, word, box.n++, this === once, this._destroyed);
  if (runs === 1) setImmediate(again);
  if (runs === 2) this.refresh();
  if (runs === 3) setImmediate(clearSelf);
}, 1, 'kept', { n: 0 });

function again() {
  console.log('over', once._destroyed, process.getActiveResourcesInfo().includes('Timeout'));
  once.refresh();
  console.log('refreshed', once._destroyed, process.getActiveResourcesInfo().includes('Timeout'));
}

function clearSelf() {
  setInterval(function (list) {
    clearInterval(this);
    this.refresh();
    console.log('cleared', list, this._destroyed, this._onTimeout);
    setImmediate(function (...rest) {
      clearImmediate(this);
      console.log('immediate', rest, this.hasRef());
    }, 1, 'two', [3]);
  }, 1, ['a', 'b']);
}
