app_sources += files(
  'fold.c',
  'jobs.c',
  'journal.c',
  'recorder.c',
  'recording.c',
  'witness.c',
  'writer.c',
)
