app_sources += files(
  'draft.c',
  'draw.c',
  'editing.c',
  'editing_draw.c',
  'editing_input.c',
  'history.c',
  'idle_subject.c',
  'keys.c',
  'open_menu.c',
  'opening.c',
  'overview.c',
  'picture_file.c',
  'saving.c',
  'session.c',
  'slow_motion.c',
  'stats.c',
  'stops.c',
  'subject.c',
  'talk_file.c',
  'time.c',
  'trace_file.c',
  'views.c',
  'work.c',
)

subdir('actions')
subdir('cues')
