app_sources += files(
  'page.c',
  'slide.c',
  'stage.c',
  'table.c',
  'talk.c',
  'work.c',
)
