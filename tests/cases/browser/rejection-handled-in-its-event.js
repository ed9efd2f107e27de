// A handler added during unhandledrejection brings no rejectionhandled.
onunhandledrejection = (event) => {
  event.preventDefault();
  console.log('unhandled', event.reason);
  event.promise.catch(() => console.log('caught', event.reason));
};
onrejectionhandled = () => console.log('never');
Promise.reject(1);
Promise.reject(2);
