// localeCompare goes by letters, then accents, then case; not by code points.
const words = ['Zoe', 'adam', 'Émile', 'emile', 'Emile', 'émile', 'èmile', 'item10', 'item2', '_x', '', 'Việt', 'Viết'];
for (const options of [undefined, { numeric: true }]) {
  console.log(words.toSorted((a, b) => a.localeCompare(b, 'en', options)).join());
}
for (const sensitivity of ['base', 'accent', 'case', 'variant']) {
  console.log(sensitivity, ['A', 'á', 'b'].map((other) => 'a'.localeCompare(other, undefined, { sensitivity })));
}
console.log('é'.localeCompare('e\u0301'), '007'.localeCompare('7', undefined, { numeric: true }));
