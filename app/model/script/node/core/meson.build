script_sources += files(
  'bytes.c',
  'define.c',
  'errors.c',
  'generator.c',
  'names.c',
  'promise.c',
  'queue.c',
  'scope.c',
  'values.c',
)
