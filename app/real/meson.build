# Real Chromium and real Node.

# The scripts that run inside them are built in, so that they always match the program.
app_sources += custom_target('real-scripts', output: 'scripts.c', capture: true,
  command: [find_program('embed.sh'), '@INPUT@'],
  input: files(
    '../../assets/chromium/activity.js',
    '../../assets/chromium/body.html',
    '../../assets/chromium/console.js',
    '../../assets/chromium/demo.js',
    '../../assets/chromium/inspect.js',
    '../../assets/chromium/observer.js',
    '../../assets/chromium/pickers.js',
    '../../assets/chromium/work.js',
    '../../assets/node/marks.cjs',
    '../../assets/node/monitor.cjs',
    '../../assets/node/observer.cjs',
    '../../assets/node/probe.cjs',
    '../../assets/node/work.cjs',
  ))

app_sources += files('devtools.c', 'message_pipe.c', 'splice.c')
app_dependencies += dependency('libcurl', include_type: 'system').partial_dependency(
  compile_args: true, includes: true) # libcurl.c loads it
subdir('chromium')
subdir('load')
subdir('node')
