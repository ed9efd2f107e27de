app_sources += files(
  'compare.c',
  'live.c',
  'range.c',
)
