script_sources += files(
  'console.c', 'contents.c', 'errors.c', 'format.c', 'inspect.c', 'inspector.c', 'kind.c',
  'layout.c', 'names.c', 'primitives.c', 'table.c', 'walk.c')
