script_sources += files(
  'bytes.c',
  'define.c',
  'errors.c',
  'generator.c',
  'promise.c',
)
