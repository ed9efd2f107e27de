app_sources += files(
  'draw.c',
  'opening.c',
  'saving.c',
  'session.c',
  'slow_motion.c',
  'stats.c',
  'stops.c',
  'time.c',
  'trace_file.c',
  'views.c',
)

subdir('actions')
subdir('cues')
