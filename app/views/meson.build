app_sources += files(
  'table.c',
)

subdir('compare')
subdir('live')
subdir('server')
subdir('steps')
