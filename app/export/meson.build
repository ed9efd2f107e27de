app_sources += files(
  'ffmpeg.c',
  'image.c',
  'output.c',
  'saver.c',
  'screenshot.c',
  'video.c',
)
app_dependencies += dependency('libpng', include_type: 'system')
