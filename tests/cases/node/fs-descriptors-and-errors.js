// Opening, reading and closing by hand, and what errors carry.
const fs = require('node:fs');
const file = `${__dirname}/files/lines.txt`;
console.log(fs.existsSync(file), fs.existsSync(`${file}.absent`), fs.statSync(file).size, fs.statSync(__dirname).isDirectory());
console.log(fs.readdirSync(`${__dirname}/files`).includes('lines.txt'));
try { fs.readFileSync(`${file}.absent`); } catch (error) {
  console.log(error.message.replace(__dirname, ''), error.errno, error.syscall, Object.keys(error));
}
fs.readFile(__dirname, (error) => {
  console.log(error.message);
  fs.open(file, 'r', (_, descriptor) => {
    const buffer = Buffer.alloc(5);
    console.log(fs.readSync(descriptor, buffer, 0, 5, null), `${buffer}`);
    fs.read(descriptor, buffer, 1, 4, null, (_, count, same) => {
      console.log(count, `${same}`);
      fs.close(descriptor, (outcome) => fs.writeSync(1, `closed ${outcome}\n`));
    });
  });
});
