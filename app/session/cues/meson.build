app_sources += files(
  'assets.c',
  'cue.c',
  'talk.c',
)
