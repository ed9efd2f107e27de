app_sources += files(
  'ffmpeg.c',
  'image.c',
  'output.c',
  'saver.c',
  'screenshot.c',
  'user_file.c',
  'video.c',
)
subdir('handout')
