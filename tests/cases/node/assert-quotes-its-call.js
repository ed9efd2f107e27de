// A failed ok() quotes the call, whatever it is named and wherever on the line it stands.
const check = require('assert'), { ok } = check, show = (f) => { try { f(); } catch (e) { console.log(e.message); } };
show(() => check(1 > 2));
show(() => { check(true); check.ok('é'.length === Math.abs(-2)); });
show(() => ok(null));
