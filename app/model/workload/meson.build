app_sources += files(
  'workloads.c',
)
