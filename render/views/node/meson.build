render_sources += files(
  'gauge.c',
  'real_loop.c',
)
