app_sources += files(
  'page.c',
  'stage.c',
  'table.c',
  'talk.c',
  'work.c',
)
