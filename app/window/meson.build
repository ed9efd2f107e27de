app_sources += files(
  'events.c',
  'keyboard.c',
  'keys.c',
  'notes.c',
  'pacer.c',
  'refresh.c',
  'relay.c',
  'replay_video.c',
  'screen.c',
  'watch.c',
  'window.c',
  'x11.c',
)

# On a Mac, X11 would be XQuartz, which SDL does not use.
if host_machine.system() != 'darwin'
  x11 = dependency('x11', required: false, include_type: 'system')
  if x11.found()
    app_dependencies += declare_dependency(dependencies: x11, compile_args: '-DLOOPLAB_X11')
  endif
endif
