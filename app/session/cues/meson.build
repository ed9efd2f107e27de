app_sources += files(
  'action.c',
  'action_parse.c',
  'assets.c',
  'cue.c',
  'talk.c',
)
