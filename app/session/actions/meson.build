app_sources += files(
  'page.c',
  'parse.c',
  'stage.c',
  'table.c',
  'talk.c',
  'timeline.c',
  'work.c',
)
