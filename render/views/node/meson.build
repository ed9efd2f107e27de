render_sources += files(
  'gauge.c',
)
