// Encodings, headers, storage and User Timing.
const show = (...values) => console.log(JSON.stringify(values));
show([...new TextEncoder().encode('é\ud800')], new TextDecoder().decode(new Uint8Array([0xc3, 0xa9, 0xff, 0xe2, 0x82])));
show(btoa('héllo'), atob('aOls bG8='), [1234567.891, 0.5, -1000].map((number) => number.toLocaleString()));
const headers = new Headers({ B: '1', a: '2' });
headers.append('b', '3');
show(...headers);
localStorage.clear();
localStorage.a = 1;
localStorage.setItem('b', {});
show(localStorage.getItem('a'), localStorage.b, localStorage.getItem('c'), Object.keys(localStorage).sort());
show(delete localStorage.a, localStorage.length, localStorage.key(0));
performance.mark('a', { startTime: 1, detail: { x: 1 } });
performance.mark('b', { startTime: 4 });
show(performance.measure('m', 'a', 'b').duration, performance.getEntriesByName('a')[0].detail);
