export default import.meta.url.split('/').pop() + ' ' + (globalThis.loads = (globalThis.loads ?? 0) + 1);
