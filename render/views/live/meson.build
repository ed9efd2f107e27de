render_sources += files(
  'header.c',
  'live.c',
  'loop.c',
  'page.c',
  'work.c',
)
