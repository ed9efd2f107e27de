// A rejection that nobody handles is reported after the checkpoint.
onunhandledrejection = function report(event) {
  event.preventDefault();
  console.log('nobody caught:', event.reason);
};

Promise.reject('a lost failure');
console.log('script done');
