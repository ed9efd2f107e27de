app_sources += files(
  'compositor.c',
  'demo.c',
  'document.c',
  'errands.c',
  'input.c',
  'page.c',
  'watchdog.c',
)
