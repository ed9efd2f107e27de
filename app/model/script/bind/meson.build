script_sources += files(
  'bind.c',
  'callback.c',
  'convert.c',
  'objects.c',
  'show.c',
)
