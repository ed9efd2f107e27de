// Each kind of number, in both byte orders, at its limits.
const samples = {
  Int8: [-128, 126.9, NaN], UInt8: [255], Int16: [-32768, -2], UInt16: [65535, 258], Int32: [-(2 ** 31), 7], UInt32: [2 ** 32 - 1],
  Float: [1.1, -0, Infinity], Double: [Math.PI, 5e-324], BigInt64: [-2n, 2n ** 63n - 1n], BigUInt64: [2n ** 64n - 2n],
};
for (const [type, values] of Object.entries(samples)) {
  for (const order of type.endsWith('t8') ? [''] : ['LE', 'BE']) {
    for (const value of values) {
      const buffer = Buffer.alloc(12, 0xaa).subarray(1);
      console.log(type + order, buffer[`write${type}${order}`](value, 2), buffer.toString('hex'), buffer[`read${type}${order}`](2));
    }
  }
}
for (const wrong of [(b) => b.writeInt8(127.5), (b) => b.writeUInt16BE(-1), (b) => b.readInt32LE(1), (b) => b.readDoubleBE()]) {
  try {
    wrong(Buffer.alloc(4));
  } catch (error) {
    console.log(error.code);
  }
}
