app_sources += files(
  'range.c',
  'slow_motion.c',
  'view.c',
)
