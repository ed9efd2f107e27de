render_sources += files(
  'layout.c',
  'places.c',
  'scrubber.c',
  'steps.c',
)
