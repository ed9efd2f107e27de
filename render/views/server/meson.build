render_sources += files(
  'cause.c',
  'lanes.c',
  'real.c',
  'server.c',
  'table.c',
  'waterfall.c',
  'words.c',
)
