export const load = (specifier) => import(specifier);
export const resolve = import.meta.resolve;
