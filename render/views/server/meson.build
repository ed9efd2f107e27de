render_sources += files(
  'server.c',
  'table.c',
  'waterfall.c',
  'words.c',
)
