// What cannot be seen takes no focus; a progress bar stays in its range; rows get their tbody.
box.innerHTML = '<input hidden><p style="visibility: hidden"><button></button></p><label><input type=checkbox hidden></label>';
for (const control of box.querySelectorAll('input, button')) control.focus();
console.log(document.activeElement.tagName);
box.querySelector('label').click();
console.log(document.activeElement.tagName, box.querySelector('label input').checked);

const bar = document.createElement('progress');
bar.max = 100;
for (const value of [-1, 33.3, 150]) {
  bar.value = value;
  console.log(bar.value);
}

const table = document.createElement('table');
table.innerHTML = '<tr><td>1<tr><td>2';
table.firstChild.insertAdjacentHTML('beforeend', '<tr><td>3');
console.log(table.innerHTML);

box.innerHTML = '<p id=first></p><input name=second>';
console.log(box.children.first.tagName, box.children.second.tagName, box.children.third, box.childNodes.first);
