// Seeded URLs, bases and setters. Each line is a hash of 250 results; set `verbose` to see them.
const verbose = false;
let seed = 1;
const random = (n) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 8) % n);
const pick = (list) => list[random(list.length)];
const some = (list, most) => Array.from({ length: random(most + 1) }, () => pick(list)).join('');

const schemes = ['http:', 'https:', 'HTTP:', 'ws:', 'ftp:', 'file:', 'foo:', 'a+b:', 'blob:', 'blob:https:', 'data:', '1a:', '', ''];
const slashes = ['//', '//', '//', '//', '/', '', '///', '\\\\', '/\\'];
const users = ['', '', '', '', 'u@', 'u:p@', ':@', '@', 'a@b:c:d@', 'é ;@', ':p@'];
const hosts = ['h', 'h', 'Example.COM', 'localhost', '', 'a.b.', '.', '1.2.3.4', '0x7f.1', '010.8', '09', '4294967295', '4294967296',
  '1.2.3.4.', '1.2.3.4.5', '256.1', '1..2', '0x', 'a.0x', 'a.1', '1.0xg', '[::1]', '[zz]', '[1:0:0:2:0:0:0:3]', '[::ffff:1.2.3.4]', '[0:1:2:3:4:5:6:7]',
  '[1::]', '[::]', '[1:2]', '[::1', '[::01.2.3.4]', '[1:2:3:4:5:6:7::]', '[00001::]', '[A::B]', '%41', '%', 'a%2fb', 'a b', 'a^b', 'a|b', 'a_b', 'a*"{', 'C:', 'c|', 'a\0b'];
const ports = ['', '', '', '', ':', ':80', ':443', ':0021', ':8080', ':65535', ':65536', ':0', ':8a', ':-1'];
const pieces = ['/', '/', '/', '/', '\\', 'a', 'b', '.', '..', '%2e', '%2E%2e', '.%2e', 'C:', 'd|', ' ', '\t', '\n', '%', '%zz', "'", '"',
  '<', '`', '{', '^', '|', '[', '~', ';', '@', ':', '=', '&', '+', '\0', '\x7f', '?', '#'];
const tail = () => some(pieces, 6);
const wide = () => some([...pieces, 'é', '😀', '\ud800'], 6); // in a host, these need IDNA
const whole = () => pick(['', '', '', ' ', '\0']) + pick(schemes) + pick(slashes) + pick(users) + pick(hosts) + pick(ports) + pick(['/', '/', '']) + tail();
const bases = ['http://u:p@h:81/a/b?q#f', 'file:///C:/a/b?q', 'file://host/a/b', 'foo://h/a/b', 'foo:/a/b', 'foo:opaque?q', 'foo://h', 'foo://', 'https://h'];
const values = {
  protocol: () => pick(schemes) + pick(['', 'x']), username: wide, password: wide, pathname: wide, search: wide, hash: wide,
  host: () => pick(hosts) + pick(ports) + pick(['', '', '/x', '?x']), hostname: () => pick(hosts) + pick(['', '', '', ':1', '/x']),
  port: () => pick(ports).slice(1), href: whole,
};
const parts = ['href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];

function attempt() {
  const steps = [random(3) ? whole() : pick(['', '', 'file:', 'http:']) + tail(), random(2) ? pick(bases) : undefined];
  const changed = random(2) ? pick(Object.keys(values)) : undefined;
  if (changed) steps.push(changed, values[changed]());
  try {
    // Node departs from the standard in these three.
    if (steps[1] === 'foo:opaque?q' && steps[0].indexOf('#') > 0) return '';
    const url = new URL(steps[0], steps[1]);
    if ((changed === 'protocol' && url.port === '0') || (/^host/.test(changed) && !url.host)) return '';
    if (changed) url[changed] = steps[3];
    return JSON.stringify([steps, parts.map((part) => url[part])]);
  } catch (error) {
    return JSON.stringify([steps, error.code]);
  }
}
for (let line = 0; line < 20; line++) {
  const results = Array.from({ length: 250 }, attempt).join('\n');
  console.log(verbose ? results : require('crypto').hash('md5', results));
}
console.log(new URL('http://h/a/%2e%2e/b').pathname, URL.canParse('http://[zz]/'));
