render_sources += files(
  'code.c',
  'console.c',
  'frame.c',
  'label.c',
  'paint.c',
  'source.c',
  'text.c',
)
