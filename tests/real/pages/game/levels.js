postMessage(Array.from({ length: 40 }, (_, i) => {
  const row = Math.floor(i / 10);
  return { x: i % 10 / 10, y: 0.1 + row / 14, hue: row * 50 };
}));
