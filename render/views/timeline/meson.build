render_sources += files(
  'axis.c',
  'frames.c',
  'input.c',
  'names.c',
  'timeline.c',
  'track.c',
)
