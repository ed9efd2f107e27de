app_sources += files(
  'compare.c',
  'live.c',
  'range.c',
  'slow_motion.c',
)
