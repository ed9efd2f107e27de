render_sources += files(
  'layout.c',
  'places.c',
  'quiz.c',
  'scrubber.c',
  'steps.c',
)
