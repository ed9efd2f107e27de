app_sources += files(
  'ffmpeg.c',
  'image.c',
  'names.c',
  'output.c',
  'saver.c',
  'screenshot.c',
  'trace/events.c',
  'trace/tasks.c',
  'trace/trace.c',
  'video.c',
)
app_dependencies += [
  dependency('libpng', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
