// Flex rows and columns.
outer.remove();
function show(style, ...items) {
  box.style.cssText = 'display:flex;width:300px;' + style;
  box.innerHTML = items.map((item) => `<div style="${item}"></div>`).join('\n');
  console.log([box, ...box.children].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y, width, height].map((n) => Math.round(n * 10) / 10).join();
  }).join(' | '));
}
const small = 'width:40px;height:20px';
show('gap:10px', small, 'flex:1', 'flex:2;height:50px');
show('', 'width:200px;height:5px', 'width:400px', 'width:60px;flex:none');
show('', 'flex:1;max-width:30px', 'flex:1;min-width:200px', 'flex:1;padding:5px');
show('', 'flex-grow:.25;height:1px', 'flex:0 1 50%');
for (const justify of ['center', 'flex-end', 'space-between', 'space-around', 'space-evenly']) {
  show(`justify-content:${justify}`, small, small, small);
}
show('height:100px;align-items:center', small, small + ';align-self:flex-end', 'width:5px;align-self:stretch;margin:4px');
show('min-height:100px;align-items:center', small, small + ';margin-left:auto');
show('height:100px', small + ';margin:auto');
show('flex-wrap:wrap;gap:4px 8px', 'width:120px;height:10px', 'width:120px', 'width:120px;height:30px');
show('flex-wrap:wrap;height:100px', 'width:200px;height:10px', 'width:200px');
show('flex-direction:column;gap:5px', small, 'height:10px;margin:5px');
show('flex-direction:column;height:100px;align-items:center', small, 'flex:1;width:10px', small);
show('flex-direction:column;min-height:90px;justify-content:center', small);
show('flex-direction:column;height:30px', small, small);
show('display:inline-flex;width:auto;gap:6px;position:absolute', small, small);
show('flex-direction:column', 'width:fit-content;padding:3px');
show('', 'width:200px;padding:0 40px', 'width:200px');
show('height:100px;justify-content:center;align-items:flex-end', small + ';position:absolute');
show('flex-direction:column;height:10px', 'height:30px;padding:3px', 'height:30px');
show('flex-direction:column', 'flex:1;height:30px', small);
