// The language's own errors, by each way that a script reads them.
const attempt = (work) => {
  try { work(); } catch (error) { console.log(error.name, error.message); }
};
const user = { greet: 5, address: null };
attempt(() => missing());
attempt(() => user.name.first);
attempt(() => user.address.city);
attempt(() => { user.address.city = 'x'; });
attempt(() => { user.name.first = 'x'; });
attempt(() => user.greet());
attempt(() => user.walk(1, 2));
attempt(() => { const callback = undefined; callback(); });
attempt(() => { const count = 1; count++; });
attempt(() => { console.log(early); let early; });
attempt(function again() { again(); });
attempt(() => [].reduce((a, b) => a + b));
attempt(() => new Array(-1));
attempt(() => new Date('never').toISOString());
attempt(() => `${Symbol()}`);
attempt(() => { const running = (function* () { running.next(); })(); running.next(); });

const fail = async () => user.address.street;
fail().catch((error) => console.log(`${error}`));
fail().catch((error) => console.log(error?.stack.slice(0, 40)));
Promise.allSettled([fail()]).then((all) => console.log(all[0].reason.message));
const cycle = Promise.resolve().then(() => cycle);
cycle.catch((error) => console.log(`cycle: ${error.message}`));

// Where a `message` is no error's, nothing changes.
const note = { message: 'stack overflow', stack: [], Maker: class { message = 'made'; } }
let seen = note
note.message += '!'
if (!seen) seen = 0; else note.stack.push(1)
do note.stack.push(2); while (note.stack.length < 3)
console.log(note.message, note.stack.join(), new note.Maker().message, note.none?.deep.message)
