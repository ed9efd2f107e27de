// A global `var name` or `var status` is the window's own, which turns everything into a string.
console.log(JSON.stringify([name, status]));
var name = 5;
var status = [4, 0, 4];
console.log(typeof name, name + 1, typeof status, status, window.status);
name = null;
console.log(JSON.stringify(name));
name = '';
