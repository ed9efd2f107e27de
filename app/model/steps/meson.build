app_sources += files(
  'fold.c',
  'jobs.c',
  'journal.c',
  'recorder.c',
  'recording.c',
  'reference_run.c',
  'writer.c',
)
