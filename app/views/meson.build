app_sources += files(
  'table.c',
)

subdir('compare')
subdir('live')
subdir('loop')
subdir('server')
subdir('steps')
