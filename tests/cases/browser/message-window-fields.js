// A window's message names its source and origin; one for another origin is not delivered.
onmessage = (event) => console.log(event.data, event.source === window, event.origin === location.origin, event.ports.length);
postMessage('never', 'http://other.invalid');
postMessage('plain');
postMessage('with a port', '*', [new MessageChannel().port1]);
