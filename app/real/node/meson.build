app_sources += files(
  'account.c',
  'driver.c',
  'marks.c',
  'measure.c',
  'pool.c',
  'run.c',
  'samples.c',
  'stats.c',
  'subject.c',
  'work.c',
)
