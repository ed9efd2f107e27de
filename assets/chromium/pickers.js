// The browser shows a <select>'s list and the like in windows of their own, which are in no picture
// of the page. This runs beside observer.js.

const listSheet = new CSSStyleSheet();
let openSelect = null;

// Chromium draws the list inside the page if the select has this appearance. It has it only while
// it is open, and keeps its size and look meanwhile.
function openInPage(select) {
  const style = getComputedStyle(select);
  if (style.appearance === 'base-select') return;
  const kept = ['width', 'height', 'box-sizing', 'font', 'color', 'background-color', 'border', 'border-radius', 'padding']
    .map((name) => `${name}: ${style.getPropertyValue(name)};`).join('');
  const inUse = 'select:is(:focus-within, :open)';
  listSheet.replaceSync(`
    ${inUse}, ${inUse}::picker(select) { appearance: base-select !important }
    ${inUse} { ${kept} min-width: 0; min-height: 0; gap: 0; align-items: center; overflow: clip; white-space: nowrap }
    ${inUse}::picker-icon { ${style.appearance === 'none' ? 'display: none' : 'font-size: 0.6em'} }
    ${inUse}::picker(select) { box-shadow: 0 2px 8px #0006 }`);
  const { adoptedStyleSheets } = select.getRootNode();
  if (!adoptedStyleSheets.includes(listSheet)) adoptedStyleSheets.push(listSheet);
  openSelect = select;
}

function restoreClosedSelect() {
  if (!openSelect || openSelect.matches(':open')) return;
  listSheet.replaceSync('');
  openSelect = null;
}

function beforeOpening(event) {
  if (!CSS.supports('appearance', 'base-select')) return;
  const [target] = event.composedPath();
  if (target.localName === 'select' && !target.multiple && target.size <= 1) openInPage(target);
}

addEventListener('mousedown', beforeOpening, true);
addEventListener('keydown', (event) => {
  if (event.key === ' ' || event.key === 'Enter' || event.altKey) beforeOpening(event);
}, true);
for (const name of ['mouseup', 'keyup', 'focusout']) {
  addEventListener(name, () => openSelect && setTimeout(restoreClosedSelect), true);
}

// A date's or a colour's picker would take the keys unseen, so it is closed again.
addEventListener('click', (event) => {
  const [target] = event.composedPath();
  if (target.localName !== 'input' || !/^(color|date|month|week|time)/.test(target.type)) return;
  setTimeout(() => {
    if (!target.matches(':is(:open)')) return; // :is() forgives a browser that lacks it
    report('picker');
    target.blur();
    target.focus();
  });
}, true);
//# sourceURL=looplab:probe
