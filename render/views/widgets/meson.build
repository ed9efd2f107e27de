render_sources += files(
  'code.c',
  'console.c',
  'frame.c',
  'label.c',
  'menu.c',
  'paint.c',
  'paths.c',
  'source.c',
  'source_edit.c',
  'text.c',
)
