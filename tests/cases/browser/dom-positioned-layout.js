// Relative, absolute and fixed boxes, and transforms, as rectangles and offsets show them.
outer.remove();
box.style.cssText = 'width:400px;height:200px;position:relative;border:2px solid;padding:10px';
const round = (n) => Math.round(n * 100) / 100;
function show(markup) {
  box.innerHTML = markup;
  console.log([...box.querySelectorAll('*')].map((e) => {
    const { x, y, width, height } = e.getBoundingClientRect();
    return `${round(x)},${round(y)} ${round(width)}x${round(height)} ` +
      `at ${e.offsetLeft},${e.offsetTop} in ${e.offsetParent?.id}`;
  }).join(' | '));
}
const size = 'width:40px;height:20px;';
show(`<div style="${size}position:relative;left:10%;bottom:5px"></div><div style="${size}"></div>`);
show(`<div style="${size}"></div><div style="${size}position:absolute;margin:3px"></div>`);
show(`<div style="${size}position:absolute;right:10px;bottom:10%"></div>`);
show('<div style="position:absolute;inset:10px 20px;padding:5px"></div>');
show(`<div style="${size}position:absolute;inset:0;margin:auto"></div>`);
show(`<div style="position:absolute;left:5px"><div style="${size}"></div></div>`);
show(`<div style="${size}position:fixed;left:5px;top:6px"></div>`);
show(`<div style="${size}position:absolute;left:50%;top:50%;transform:translate(-50%,-50%)"></div>`);
show(`<div style="${size}transform:rotate(45deg)"></div><div style="${size}transform:scale(2,3) translateX(1em)"></div>`);
show(`<div style="${size}transform:rotate(.25turn);transform-origin:top left"><div style="height:5px;transform:translateY(50%)"></div></div>`);
show(`<div id="moved" style="${size}transform:translate(7px)"><div style="${size}position:absolute;left:1px;top:1px"></div></div>`);
box.innerHTML = `<p id="a" style="${size}position:absolute;z-index:2"></p><p id="b" style="${size}position:absolute"></p>`;
const hit = () => document.elementFromPoint(30, 40).id;
console.log(hit(), (a.style.zIndex = '', hit()), (b.style.pointerEvents = 'none', hit()), (a.style.visibility = 'hidden', hit()));
