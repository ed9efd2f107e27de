// import() settles in a later task, after every microtask that the module queues.
const address = `data:text/javascript,console.log('module'); export default 1;
  Promise.resolve().then().then().then().then().then().then(() => console.log('its microtasks'));`;
const chain = async (name) => {
  for (let i = 0; i < 30; i++) await null;
  console.log(name);
};
import(address).then(async (module) => {
  console.log('imported', module.default);
  chain('microtasks again');
  console.log('the same', module === await import(address));
  chain('microtasks last');
  await import('bare').catch((error) => console.log('refused', error.name));
  await import('data:text/javascript,throw new RangeError()').catch((error) => console.log('failed', error.name));
  const object = { import(name) { return name; } };
  console.log(object.import('no import'));
});
chain('microtasks');
console.log('script');
