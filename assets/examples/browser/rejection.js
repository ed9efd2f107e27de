// An unhandled rejection is reported.
onunhandledrejection = function report(event) {
  event.preventDefault();
  console.log('nobody caught:', event.reason);
};

Promise.reject('a lost failure');
console.log('script done');
