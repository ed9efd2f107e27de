app_sources += files(
  'draw.c',
  'saving.c',
  'session.c',
  'stats.c',
  'stops.c',
  'subject.c',
  'time.c',
  'trial.c',
  'view.c',
)

subdir('actions')
subdir('cues')
