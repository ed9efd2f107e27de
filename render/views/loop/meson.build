render_sources += files(
  'motion.c',
  'picture.c',
  'ring.c',
  'state.c',
)
