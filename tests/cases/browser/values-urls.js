// URLs are resolved, normalised and changed as the URL standard says.
for (const [text, base] of [['https://A.com:443/a/../b c?x=1 2#h'], ['//x.org/p', 'https://a.b/c'], ['../d', 'http://a/b/c/e'],
  ['?q', 'http://a/b?z#f'], ['', 'http://a/b?z#f'], ['mailto:a@b'], ['http://u:p@h:81'], ['http://[::1]:3/'], ['http://a:x'], ['bare']]) {
  const url = URL.parse(text, base);
  console.log(url ? [url.href, url.origin, url.host, url.pathname, url.search, url.hash].join('|') : 'invalid');
}
const url = new URL('http://a/?a=1&b=x+y&a=2');
url.searchParams.append('c', 'é &');
url.searchParams.set('a', '3');
Object.assign(url, { hash: 'z', port: 99, pathname: 'q r' });
console.log(url.href, JSON.stringify([...url.searchParams]));
