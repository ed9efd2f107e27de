script_sources += files('console.c', 'contents.c', 'errors.c', 'format.c', 'inspect.c', 'layout.c',
  'names.c', 'options.c', 'primitives.c', 'show.c', 'table.c')
