app_sources += files(
  'image.c',
  'names.c',
  'output.c',
  'saver.c',
  'screenshot.c',
)
app_dependencies += dependency('libpng', include_type: 'system')
