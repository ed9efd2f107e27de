app_sources += files(
  'abandon.c',
  'advance.c',
  'compositor.c',
  'control.c',
  'demo.c',
  'document.c',
  'input.c',
  'output.c',
  'page.c',
  'threads.c',
  'watchdog.c',
)
