// A selector that is one id finds the first such element below the node that is asked.
const box = document.getElementById('box');
box.innerHTML = '<p id="twin" title="1"><b id="inner"></b></p><div><p id="twin" title="2"></p></div><select></select>';
const [first, second, select] = box.children;
console.log(box.querySelector('#twin').title, second.querySelector('#twin').title, first.querySelector('#twin'));
console.log(box.querySelector('#inner').tagName, second.querySelector('#inner'), box.querySelector('#button'));
first.remove();
console.log(document.querySelector('#inner'), first.querySelector('#inner').tagName, document.querySelector('#twin').title);
const { options } = select;
select.innerHTML = '<option>a<option>b';
console.log(options === select.options, options.length);
