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

window_libraries = [dependency('sdl2', version: '>= 2.0.18', include_type: 'system')]
# On a Mac, X11 would be XQuartz, which SDL does not use.
if host_machine.system() != 'darwin'
  x11 = dependency('x11', required: false, include_type: 'system')
  if x11.found()
    window_libraries += [x11, declare_dependency(compile_args: '-DLOOPLAB_X11')]
  endif
endif

if host_machine.system() == 'linux'
  app_sources += files('libraries.c') # which loads them
  foreach library : window_libraries
    app_dependencies += library.partial_dependency(compile_args: true, includes: true)
  endforeach
else
  app_dependencies += window_libraries
endif
