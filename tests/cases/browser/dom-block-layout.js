// Blocks: the box model, collapsing margins, percentages and limits.
outer.remove();
box.style.width = '400px';
function show(markup) {
  box.innerHTML = markup;
  console.log([box, ...box.querySelectorAll('*')].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return `${x},${y} ${width}x${height}`;
  }).join(' | '));
}
show('<div style="height:10px;margin:20px 0"></div><div style="height:10px;margin:5px 0 30px"></div>');
show('<div style="margin-top:20px"><div style="height:10px;margin:30px 0"></div></div><div style="height:1px;margin-top:-10px"></div>');
show('<div style="padding:1px;margin:4px"><div style="height:10px;margin:30px 0"></div></div>');
show('<div style="overflow:hidden"><div style="height:10px;margin:30px 0"></div></div>');
show('<div style="height:5px"></div><div style="margin:10px 0 20px"></div><div style="height:5px;margin-top:15px"></div>');
show('<div style="width:50%;height:10px;margin:0 auto;padding:10%;border:3.7px solid"></div>');
show('<div style="width:100px;height:40px;margin-left:auto;padding:10px;border:thin dotted;box-sizing:border-box"></div>');
show('<div style="height:100px"><div style="height:25%;width:33.3px"></div></div><div><div style="height:25%"></div></div>');
show('<div style="max-width:120px;min-height:2em;font-size:10px"></div><div style="width:10px;min-width:2rem;height:99px;max-height:12pt"></div>');
show('<div style="width:calc(100% - 2 * (10px + 1em));height:calc(30px / 2)"></div>');
show('<div style="display:none"><div style="height:10px"></div></div><div hidden></div><div style="border-width:9px;height:1px"></div>');
show('<ul><li style="height:10px"></li></ul><p style="height:3px"></p><h1 style="height:3px"></h1><hr>');
show('<div style="width:fit-content"><div style="width:70px;height:5px;margin:0 5px"></div></div>');
show('<div style="font-size:0;text-align:center">' + '<i style="display:inline-block;width:150px;height:20px;margin:5px"></i>'.repeat(3) + '</div>');
show('<input style="display:block;width:100px;height:20px"><button style="display:block;width:100px;height:40px"></button>');
show('<div style="min-height:20px"><div style="height:5px;margin-bottom:30px"></div></div><div style="height:1px"></div>');
