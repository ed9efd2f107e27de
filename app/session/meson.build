app_sources += files(
  'draw.c',
  'idle_subject.c',
  'opening.c',
  'saving.c',
  'session.c',
  'slow_motion.c',
  'stats.c',
  'stops.c',
  'subject.c',
  'talk_check.c',
  'time.c',
  'trace_file.c',
  'views.c',
  'work.c',
)

subdir('actions')
subdir('cues')
